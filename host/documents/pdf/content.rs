//! Follows a page's drawing operators (ISO 32000-1, sections 8 and 9) to learn which strings it shows, and where.

use super::{fonts::Fonts, get, numbers, resolve, unpack};
use crate::{documents::limits, protocol::Failure};
use pdf_extract::{Dictionary, Document, Object, ObjectId, Stream, content::Content};

/// `[a b c d e f]`, as PDF writes it.
pub type Matrix = [f32; 6];
const IDENTITY: Matrix = [1.0, 0.0, 0.0, 1.0, 0.0, 0.0];
const HIDDEN_ANNOTATION: i64 = 0b10_0010;

pub struct Page {
    pub runs: Vec<Run>,
    /// Left, bottom, right and top.
    pub bounds: [f32; 4],
    pub has_picture: bool,
    pub is_damaged: bool,
}

/// What one operator shows.
pub struct Run {
    /// From text space to the page, at the start of the line.
    pub matrix: Matrix,
    /// Whether it goes on from where the last run ended, rather than from the start of the line.
    pub continues: bool,
    pub style: Style,
    /// Each string, after how far back to move first, in thousandths of the font size.
    pub strings: Vec<(f32, Vec<u8>)>,
    /// What the producer says that these glyphs stand for.
    pub actual_text: Option<String>,
    /// White on bare paper.
    pub is_unseen: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Style {
    pub font: Option<usize>,
    pub size: f32,
    pub letter_spacing: f32,
    pub word_spacing: f32,
    pub stretch: f32,
    pub rise: f32,
    /// Drawn with no ink, as the recognised text over a scan is.
    pub is_inkless: bool,
    leading: f32,
    is_white: bool,
}

struct Reader<'a> {
    document: &'a Document,
    fonts: &'a mut Fonts,
    page: Page,
    has_background: bool,
    open_forms: Vec<&'a Stream>,
}

pub fn read_page(document: &Document, id: ObjectId, fonts: &mut Fonts) -> Result<Page, Failure> {
    let parent = |node: &&Dictionary| document.get_dictionary(node.get(b"Parent").ok()?.as_reference().ok()?).ok();
    let inherited = |key| {
        let mut nodes = std::iter::successors(document.get_dictionary(id).ok(), parent).take(limits::NESTING);
        nodes.find_map(|node| get(document, node, key))
    };
    let bounds = rectangle(document, inherited("MediaBox")).unwrap_or([f32::MIN, f32::MIN, f32::MAX, f32::MAX]);
    let mut page = Page { runs: Vec::new(), bounds, has_picture: false, is_damaged: false };
    let mut content = Vec::new();
    for part in document.get_page_contents(id) {
        match document.get_object(part).and_then(Object::as_stream) {
            Ok(stream) => content.extend(unpack(stream)?.into_iter().chain(*b"\n")),
            Err(_) => page.is_damaged = true,
        }
    }
    let mut reader = Reader { document, fonts, page, has_background: false, open_forms: Vec::new() };
    let resources = inherited("Resources").and_then(|resources| resources.as_dict().ok());
    let style = Style { stretch: 1.0, ..Style::default() };
    reader.follow(&content, resources, IDENTITY, style)?;
    // What is typed into a form is drawn by its field, not by the page.
    for annotation in document.get_page_annotations(id).unwrap_or_default() {
        if let Some((appearance, place)) = appearance(document, annotation) {
            reader.follow_form(appearance, resources, place, style)?;
        }
    }
    Ok(reader.page)
}

impl<'a> Reader<'a> {
    fn follow(
        &mut self,
        content: &[u8],
        resources: Option<&'a Dictionary>,
        mut place: Matrix,
        mut style: Style,
    ) -> Result<(), Failure> {
        let document = self.document;
        let Ok(content) = Content::decode(content) else {
            self.page.is_damaged = true;
            return Ok(());
        };
        let resource = |kind: &str, operands: &[Object]| {
            let named = get(document, resources?, kind)?.as_dict().ok()?;
            named.get_deref(operands.first()?.as_name().ok()?, document).ok()
        };
        let (mut line, mut continues) = (IDENTITY, false);
        let (mut saved, mut marks) = (Vec::new(), Vec::<Option<String>>::new());
        for operation in &content.operations {
            let (operator, operands) = (operation.operator.as_str(), operation.operands.as_slice());
            let next_line = then(shift(0.0, -style.leading), line);
            match (operator, numbers(document, operands).as_slice()) {
                ("q", _) => saved.push((place, style)),
                ("Q", _) => (place, style) = saved.pop().unwrap_or((place, style)),
                ("cm", &[a, b, c, d, e, f]) => place = then([a, b, c, d, e, f], place),
                ("BT", _) => (line, continues) = (IDENTITY, false),
                ("Tm", &[a, b, c, d, e, f]) => (line, continues) = ([a, b, c, d, e, f], false),
                ("Td", &[x, y]) => (line, continues) = (then(shift(x, y), line), false),
                ("TD", &[x, y]) => (line, continues, style.leading) = (then(shift(x, y), line), false, -y),
                ("T*" | "'", _) => (line, continues) = (next_line, false),
                ("\"", &[word, letter]) => {
                    (line, continues, style.word_spacing, style.letter_spacing) = (next_line, false, word, letter);
                }
                ("TL", &[leading]) => style.leading = leading,
                ("Tc", &[spacing]) => style.letter_spacing = spacing,
                ("Tw", &[spacing]) => style.word_spacing = spacing,
                ("Tz", &[percent]) => style.stretch = percent / 100.0,
                ("Ts", &[rise]) => style.rise = rise,
                ("Tr", &[mode]) => style.is_inkless = mode == 3.0,
                ("Tf", &[size]) => {
                    let font = resource("Font", operands).and_then(|font| font.as_dict().ok());
                    (style.font, style.size) = (font.map(|font| self.fonts.index(document, font)), size);
                }
                ("g" | "rg", colour) => style.is_white = colour.iter().all(|&part| part >= 1.0),
                ("k", colour) => style.is_white = colour.iter().all(|&part| part <= 0.0),
                ("cs" | "sc" | "scn", _) => style.is_white = false,
                ("f" | "F" | "f*" | "B" | "B*" | "b" | "b*", _) => self.has_background |= !style.is_white,
                ("sh" | "BI", _) => (self.has_background, self.page.has_picture) = (true, true),
                ("BMC" | "BDC", _) => marks.push(operands.get(1).and_then(actual_text)),
                ("EMC", _) => drop(marks.pop()),
                ("Do", _) => match resource("XObject", operands).and_then(|object| object.as_stream().ok()) {
                    Some(form) if form.dict.has(b"BBox") => self.follow_form(form, resources, place, style)?,
                    _ => (self.has_background, self.page.has_picture) = (true, true),
                },
                _ => {}
            }
            if let ("Tj" | "TJ" | "'" | "\"", Some(shown), Some(font)) = (operator, operands.last(), style.font) {
                let strings = strings(shown);
                strings.iter().for_each(|(_, string)| self.fonts.note(font, string));
                // The first run inside a mark takes all of its text, and later ones none.
                let actual_text = marks.iter_mut().flatten().next().map(std::mem::take);
                let is_unseen = style.is_white && !self.has_background;
                self.page.runs.push(Run {
                    matrix: then(line, place),
                    continues,
                    style,
                    strings,
                    actual_text,
                    is_unseen,
                });
                continues = true;
            }
        }
        Ok(())
    }

    fn follow_form(
        &mut self,
        form: &'a Stream,
        resources: Option<&'a Dictionary>,
        place: Matrix,
        style: Style,
    ) -> Result<(), Failure> {
        if self.open_forms.len() == limits::NESTING || self.open_forms.iter().any(|open| std::ptr::eq(*open, form)) {
            return Err(limits::too_deep());
        }
        let own = get(self.document, &form.dict, "Resources").and_then(|own| own.as_dict().ok());
        let matrix = get(self.document, &form.dict, "Matrix").and_then(|matrix| matrix.as_array().ok());
        let matrix = matrix.and_then(|matrix| numbers(self.document, matrix).try_into().ok()).unwrap_or(IDENTITY);
        self.open_forms.push(form);
        self.follow(&unpack(form)?, own.or(resources), then(matrix, place), style)?;
        self.open_forms.pop();
        Ok(())
    }
}

fn strings(shown: &Object) -> Vec<(f32, Vec<u8>)> {
    let mut strings = Vec::new();
    for item in shown.as_array().map_or(std::slice::from_ref(shown), Vec::as_slice) {
        match (item, strings.last_mut()) {
            (Object::String(bytes, _), Some((_, last))) if Vec::is_empty(last) => last.clone_from(bytes),
            (Object::String(bytes, _), _) => strings.push((0.0, bytes.clone())),
            (number, _) => strings.push((number.as_float().unwrap_or(0.0), Vec::new())),
        }
    }
    strings
}

fn actual_text(properties: &Object) -> Option<String> {
    let text = pdf_extract::decode_text_string(properties.as_dict().ok()?.get(b"ActualText").ok()?).ok()?;
    Some(text.replace('\u{feff}', ""))
}

fn appearance<'a>(document: &'a Document, annotation: &'a Dictionary) -> Option<(&'a Stream, Matrix)> {
    let flags = get(document, annotation, "F").and_then(|flags| flags.as_i64().ok()).unwrap_or(0);
    let form = match get(document, get(document, annotation, "AP")?.as_dict().ok()?, "N")? {
        Object::Dictionary(states) => {
            resolve(document, states.get(get(document, annotation, "AS")?.as_name().ok()?).ok()?)
        }
        form => form,
    };
    let form = form.as_stream().ok().filter(|_| flags & HIDDEN_ANNOTATION == 0)?;
    let [left, bottom, ..] = rectangle(document, get(document, annotation, "Rect"))?;
    let [own_left, own_bottom, ..] = rectangle(document, get(document, &form.dict, "BBox"))?;
    Some((form, shift(left - own_left, bottom - own_bottom)))
}

fn rectangle(document: &Document, corners: Option<&Object>) -> Option<[f32; 4]> {
    let [x1, y1, x2, y2] = numbers(document, corners?.as_array().ok()?).try_into().ok()?;
    Some([x1.min(x2), y1.min(y2), x1.max(x2), y1.max(y2)])
}

fn shift(x: f32, y: f32) -> Matrix {
    [1.0, 0.0, 0.0, 1.0, x, y]
}

fn then([a, b, c, d, e, f]: Matrix, [g, h, i, j, k, l]: Matrix) -> Matrix {
    [a * g + b * i, a * h + b * j, c * g + d * i, c * h + d * j, e * g + f * i + k, e * h + f * j + l]
}
