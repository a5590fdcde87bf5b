//! The zipped XML that Office and OpenDocument files are made of.

use super::{damaged, limits};
use crate::protocol::Failure;
use quick_xml::{
    XmlVersion,
    events::{BytesStart, Event},
};
use std::{
    fs::File,
    io::{self, BufReader, Read},
    path::Path,
};

pub struct Package(zip::ZipArchive<BufReader<File>>);

pub enum Node<'a> {
    Open(&'a str, Attributes<'a>),
    Close(&'a str),
    Text(&'a str),
}

pub struct Attributes<'a>(&'a BytesStart<'a>);

impl Attributes<'_> {
    /// By its name without the namespace prefix, which each producer chooses for itself.
    pub fn get(&self, name: &str) -> Option<String> {
        let found = self.0.attributes().flatten().find(|attribute| attribute.key.local_name().as_ref() == name)?;
        Some(found.normalized_value(XmlVersion::Explicit1_0).ok()?.into_owned())
    }

    pub fn number(&self, name: &str) -> Option<usize> {
        self.get(name)?.parse().ok()
    }
}

impl Package {
    /// Refuses a package that unpacks too far before any parser sees it.
    pub fn open(path: &Path) -> Result<Self, Failure> {
        let file = File::open(path).map_err(|_| damaged("file"))?;
        let mut zip = zip::ZipArchive::new(BufReader::new(file)).map_err(|_| damaged("file"))?;
        let names = zip.file_names_raw().enumerate();
        let is_parsed = |name: &[u8]| name.ends_with(b".xml") || name.ends_with(b".rels");
        let parts: Vec<usize> = names.filter(|(_, name)| is_parsed(name)).map(|(index, _)| index).collect();
        let mut left = limits::UNPACKED_BYTES;
        for index in parts {
            let Ok(part) = zip.by_index(index) else { continue };
            let declared = part.size();
            left = left.checked_sub(declared).ok_or_else(limits::too_much_unpacked)?;
            // A bomb may understate its size, so only unpacking tells.
            let mut rest = part.take(left + declared + 1);
            let actual = io::copy(&mut rest, &mut io::sink()).map_err(|_| damaged("file"))?;
            left = left.checked_sub(actual.saturating_sub(declared)).ok_or_else(limits::too_much_unpacked)?;
        }
        Ok(Self(zip))
    }

    /// The parts whose names begin with `start`, in order.
    pub fn parts(&self, start: &str) -> Vec<String> {
        let names = self.0.file_names().flatten().filter(|name| name.starts_with(start) && name.ends_with(".xml"));
        let mut names: Vec<_> = names.map(|name| name.into_owned()).collect();
        names.sort();
        names
    }

    /// Entities that a document declares for itself are never expanded.
    pub fn walk(&mut self, part: &str, mut visit: impl FnMut(Node) -> Result<(), Failure>) -> Result<(), Failure> {
        let part = self.0.by_name(part).map_err(|_| damaged("file"))?;
        let mut reader = quick_xml::Reader::from_reader(BufReader::new(part));
        reader.config_mut().expand_empty_elements = true;
        let (mut buffer, mut depth) = (Vec::new(), 0_usize);
        loop {
            buffer.clear();
            match reader.read_event_into(&mut buffer).map_err(|_| damaged("file"))? {
                Event::Start(_) if depth == limits::NESTING => return Err(limits::too_deep()),
                Event::Start(tag) => {
                    depth += 1;
                    visit(Node::Open(tag.local_name().as_ref(), Attributes(&tag)))?;
                }
                Event::End(tag) => {
                    depth = depth.saturating_sub(1);
                    visit(Node::Close(tag.local_name().as_ref()))?;
                }
                Event::Text(words) => visit(Node::Text(&words.xml10_content()))?,
                Event::CData(words) => visit(Node::Text(&words.xml10_content()))?,
                Event::GeneralRef(name) => {
                    let entity = format!("&{};", name.xml10_content());
                    visit(Node::Text(&quick_xml::escape::unescape(&entity).unwrap_or_default()))?;
                }
                Event::Eof if depth > 0 => return Err(damaged("file")),
                Event::Eof => return Ok(()),
                _ => {}
            }
        }
    }
}

/// Passes over an element and everything inside it.
#[derive(Default)]
pub struct Skip(usize);

impl Skip {
    /// Call this on the `Open` of the element to leave out.
    pub fn start(&mut self) {
        self.0 = 1;
    }

    pub fn covers(&mut self, node: &Node) -> bool {
        match node {
            _ if self.0 == 0 => return false,
            Node::Open(..) => self.0 += 1,
            Node::Close(_) => self.0 -= 1,
            Node::Text(_) => {}
        }
        true
    }
}
