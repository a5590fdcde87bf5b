//! What each code of a font stands for, and how wide it is.

use super::{get, numbers, resolve};
use encoding_rs::Encoding;
use pdf_extract::{Dictionary, Document, MediaBox, Object, OutputDev, OutputError, Stream, Transform, dictionary};
use std::{
    collections::{BTreeMap, HashMap},
    panic::{AssertUnwindSafe, catch_unwind},
};

/// The predefined CMaps of CJK fonts are ordinary encodings, known by a part of their name.
const NAMED_ENCODINGS: [(&str, &Encoding); 9] = [
    ("UCS2", encoding_rs::UTF_16BE),
    ("UTF16", encoding_rs::UTF_16BE),
    ("UTF8", encoding_rs::UTF_8),
    ("RKSJ", encoding_rs::SHIFT_JIS),
    ("GB", encoding_rs::GB18030),
    ("B5", encoding_rs::BIG5),
    ("KSC", encoding_rs::EUC_KR),
    ("EUC-H", encoding_rs::EUC_JP),
    ("EUC-V", encoding_rs::EUC_JP),
];

/// Every font of a document. Pages first `note` the codes that they use; `decode` then reads each font once.
#[derive(Default)]
pub struct Fonts {
    fonts: Vec<Font>,
    by_address: HashMap<usize, usize>,
}

struct Font {
    dictionary: Dictionary,
    code_bytes: usize,
    encoding: Option<&'static Encoding>,
    glyphs: BTreeMap<u16, Glyph>,
}

#[derive(Clone)]
struct Glyph {
    text: String,
    /// As a share of the font size.
    width: f32,
}

impl Fonts {
    pub fn index(&mut self, document: &Document, dictionary: &Dictionary) -> usize {
        *self.by_address.entry(std::ptr::from_ref(dictionary).addr()).or_insert_with(|| {
            let is_composite = dictionary.has(b"DescendantFonts");
            let name = get(document, dictionary, "Encoding").and_then(|name| name.as_name().ok());
            let name = String::from_utf8_lossy(name.filter(|_| is_composite).unwrap_or_default());
            self.fonts.push(Font {
                dictionary: dictionary.clone(),
                code_bytes: if is_composite { 2 } else { 1 },
                encoding: NAMED_ENCODINGS.iter().find(|(part, _)| name.contains(part)).map(|(_, encoding)| *encoding),
                glyphs: BTreeMap::new(),
            });
            self.fonts.len() - 1
        })
    }

    pub fn note(&mut self, font: usize, string: &[u8]) {
        let font = &mut self.fonts[font];
        for code in codes(string, font.code_bytes) {
            font.glyphs.entry(code).or_insert_with(|| Glyph { text: "\u{fffd}".to_owned(), width: 0.5 });
        }
    }

    /// Replaces the document's pages, so call it once they have been read.
    pub fn decode(&mut self, document: &mut Document) {
        for font in self.fonts.iter_mut().filter(|font| font.encoding.is_none()) {
            let mut codes: Vec<u16> = font.glyphs.keys().copied().collect();
            // A code that pdf-extract panics at keeps its placeholder, and the rest are tried again.
            while let Some(found) = probe(document, font, &codes) {
                let done = codes.len().min(found.len() + 1);
                font.glyphs.extend(codes.drain(..done).zip(found));
            }
            font.correct_widths(document);
        }
    }

    /// Calls `each` with every glyph's text and width, and whether word spacing applies to it.
    pub fn show(&self, font: usize, string: &[u8], mut each: impl FnMut(&str, f32, bool)) {
        let font = &self.fonts[font];
        if let Some(encoding) = font.encoding {
            for letter in encoding.decode_without_bom_handling(string).0.chars() {
                each(letter.encode_utf8(&mut [0; 4]), if letter.is_ascii() { 0.5 } else { 1.0 }, false);
            }
            return;
        }
        for (code, glyph) in codes(string, font.code_bytes).filter_map(|code| font.glyphs.get_key_value(&code)) {
            each(&glyph.text, glyph.width, *code == 32 && font.code_bytes == 1);
        }
    }
}

impl Font {
    /// pdf-extract misreads ranges in a composite font's widths, and ignores the scale of a Type 3 font.
    fn correct_widths(&mut self, document: &Document) -> Option<()> {
        if let Some(matrix) = get(document, &self.dictionary, "FontMatrix") {
            let scale = numbers(document, matrix.as_array().ok()?).first()?.abs() * 1000.0;
            self.glyphs.values_mut().for_each(|glyph| glyph.width *= scale);
        }
        get(document, &self.dictionary, "Encoding")?.as_name().ok()?;
        let descendant = get(document, &self.dictionary, "DescendantFonts")?.as_array().ok()?.first()?;
        let descendant = resolve(document, descendant).as_dict().ok()?;
        let default = get(document, descendant, "DW").and_then(|width| width.as_float().ok()).unwrap_or(1000.0);
        self.glyphs.values_mut().for_each(|glyph| glyph.width = default / 1000.0);
        let mut items = get(document, descendant, "W")?.as_array().ok()?.iter().map(|item| resolve(document, item));
        loop {
            let first = u16::try_from(items.next()?.as_i64().ok()?).ok()?;
            let widths = match items.next()? {
                Object::Array(widths) => numbers(document, widths),
                last => {
                    let count = u16::try_from(last.as_i64().ok()?).ok()?.checked_sub(first)?;
                    vec![items.next()?.as_float().ok()?; usize::from(count) + 1]
                }
            };
            for (code, glyph) in self.glyphs.range_mut(first..) {
                let Some(width) = widths.get(usize::from(code - first)) else { break };
                glyph.width = width / 1000.0;
            }
        }
    }
}

fn codes(string: &[u8], code_bytes: usize) -> impl Iterator<Item = u16> {
    string.chunks_exact(code_bytes).map(|bytes| bytes.iter().fold(0, |code, &byte| code << 8 | u16::from(byte)))
}

/// pdf-extract keeps its font decoders private, so it is given a page that shows each code once.
/// `None` when no code is left, or the font itself cannot be read.
fn probe(document: &mut Document, font: &Font, codes: &[u16]) -> Option<Vec<Glyph>> {
    codes.first()?;
    let string: String = codes.iter().map(|code| format!("{code:0width$x}", width = font.code_bytes * 2)).collect();
    let content = document.add_object(Stream::new(Dictionary::new(), format!("BT /F 1 Tf <{string}> Tj ET").into()));
    let mut dictionary = font.dictionary.clone();
    if !dictionary.has(b"BaseFont") {
        dictionary.set("BaseFont", "Unnamed");
    }
    let page = document.add_object(dictionary! {
        "Type" => "Page",
        "Contents" => content,
        "MediaBox" => vec![Object::from(0); 4],
        "Resources" => dictionary! { "Font" => dictionary! { "F" => dictionary } },
    });
    let pages = document.add_object(dictionary! { "Type" => "Pages", "Kids" => vec![page.into()], "Count" => 1 });
    document.catalog_mut().ok()?.set("Pages", pages);
    let mut probe = Probe(None);
    // However it ends, `probe` holds what was decoded until then.
    let _ = catch_unwind(AssertUnwindSafe(|| pdf_extract::output_doc(document, &mut probe)));
    probe.0
}

struct Probe(Option<Vec<Glyph>>);

impl OutputDev for Probe {
    fn begin_word(&mut self) -> Result<(), OutputError> {
        self.0 = Some(Vec::new());
        Ok(())
    }

    fn output_character(&mut self, _: &Transform, width: f64, _: f64, _: f64, text: &str) -> Result<(), OutputError> {
        const LIGATURES: [&str; 7] = ["ff", "fi", "fl", "ffi", "ffl", "st", "st"];
        let mut plain = String::new();
        for letter in text.chars() {
            match letter {
                '\u{fb00}'..='\u{fb06}' => plain.push_str(LIGATURES[letter as usize - 0xfb00]),
                _ if letter.is_whitespace() => plain.push(' '),
                _ if letter.is_control() => {}
                _ => plain.push(letter),
            }
        }
        self.0.get_or_insert_default().push(Glyph { text: plain, width: width as f32 });
        Ok(())
    }

    fn begin_page(&mut self, _: u32, _: &MediaBox, _: Option<(f64, f64, f64, f64)>) -> Result<(), OutputError> {
        Ok(())
    }

    fn end_page(&mut self) -> Result<(), OutputError> {
        Ok(())
    }

    fn end_word(&mut self) -> Result<(), OutputError> {
        Ok(())
    }

    fn end_line(&mut self) -> Result<(), OutputError> {
        Ok(())
    }
}
