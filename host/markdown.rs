//! Markdown from a model, as a closed tree: no raw HTML, no remote pictures, only http(s) links.

use crate::protocol::chat::{MarkdownElement, MarkdownNode, MarkdownTag};
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

/// Deeper elements give their content to their parent, because a deep tree does not survive the way to the panel.
const MAX_DEPTH: usize = 12;

pub fn parse(source: &str) -> Vec<MarkdownNode> {
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    let mut tree = Tree::default();
    for event in Parser::new_ext(source, options) {
        match event {
            Event::Start(tag) => tree.open(&tag),
            Event::End(tag) => tree.close(tag),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => tree.text(&text),
            Event::InlineMath(text) | Event::DisplayMath(text) | Event::FootnoteReference(text) => tree.text(&text),
            Event::Code(text) => tree.leaf(MarkdownTag::Code, &text),
            Event::SoftBreak | Event::HardBreak => tree.leaf(MarkdownTag::Br, ""),
            Event::Rule => tree.leaf(MarkdownTag::Hr, ""),
            Event::TaskListMarker(done) => tree.text(if done { "☑ " } else { "☐ " }),
        }
    }
    tree.roots
}

#[derive(Default)]
struct Tree {
    roots: Vec<MarkdownNode>,
    elements: Vec<MarkdownElement>,
    /// For each open Markdown tag, whether it has an entry in `elements`.
    kept: Vec<bool>,
    in_table_head: bool,
}

impl Tree {
    fn open(&mut self, tag: &Tag) {
        self.in_table_head |= matches!(tag, Tag::TableHead);
        let element = self.element_for(tag).filter(|_| self.elements.len() < MAX_DEPTH);
        self.kept.push(element.is_some());
        self.elements.extend(element);
    }

    fn close(&mut self, tag: TagEnd) {
        self.in_table_head &= tag != TagEnd::TableHead;
        if self.kept.pop() != Some(true) {
            if matches!(tag, TagEnd::Paragraph | TagEnd::Item | TagEnd::TableCell | TagEnd::Heading(_)) {
                self.text(" ");
            }
            return;
        }
        let Some(mut element) = self.elements.pop() else { return };
        if let (Some(href), true) = (&element.href, element.children.is_empty()) {
            element.children.push(MarkdownNode::Text(href.clone()));
        }
        self.siblings().push(MarkdownNode::Element(element));
    }

    fn element_for(&self, tag: &Tag) -> Option<MarkdownElement> {
        use MarkdownTag as Html;
        Some(element(match tag {
            Tag::Paragraph => Html::P,
            Tag::Heading { level, .. } => match level {
                HeadingLevel::H1 => Html::H1,
                HeadingLevel::H2 => Html::H2,
                HeadingLevel::H3 => Html::H3,
                HeadingLevel::H4 => Html::H4,
                HeadingLevel::H5 => Html::H5,
                HeadingLevel::H6 => Html::H6,
            },
            Tag::BlockQuote(_) => Html::Blockquote,
            Tag::CodeBlock(_) | Tag::HtmlBlock => Html::Pre,
            Tag::List(None) => Html::Ul,
            Tag::List(Some(start)) => {
                return Some(MarkdownElement { start: u32::try_from(*start).ok(), ..element(Html::Ol) });
            }
            Tag::Item => Html::Li,
            Tag::Table(_) => Html::Table,
            Tag::TableHead | Tag::TableRow => Html::Tr,
            Tag::TableCell if self.in_table_head => Html::Th,
            Tag::TableCell => Html::Td,
            Tag::Emphasis => Html::Em,
            Tag::Strong => Html::Strong,
            Tag::Strikethrough => Html::Del,
            Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => {
                let url = url::Url::parse(dest_url).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
                let nested = self.elements.iter().any(|open| open.tag == Html::A);
                return (!nested).then(|| MarkdownElement { href: Some(url.into()), ..element(Html::A) });
            }
            _ => return None,
        }))
    }

    fn leaf(&mut self, tag: MarkdownTag, text: &str) {
        if self.elements.len() >= MAX_DEPTH {
            return self.text(if text.is_empty() { " " } else { text });
        }
        let children = if text.is_empty() { Vec::new() } else { vec![MarkdownNode::Text(text.to_owned())] };
        self.siblings().push(MarkdownNode::Element(MarkdownElement { children, ..element(tag) }));
    }

    fn text(&mut self, text: &str) {
        let siblings = self.siblings();
        match siblings.last_mut() {
            Some(MarkdownNode::Text(last)) => last.push_str(text),
            _ => siblings.push(MarkdownNode::Text(text.to_owned())),
        }
    }

    fn siblings(&mut self) -> &mut Vec<MarkdownNode> {
        self.elements.last_mut().map_or(&mut self.roots, |parent| &mut parent.children)
    }
}

fn element(tag: MarkdownTag) -> MarkdownElement {
    MarkdownElement { tag, children: Vec::new(), href: None, start: None }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sketch(nodes: &[MarkdownNode]) -> String {
        let one = |node: &MarkdownNode| match node {
            MarkdownNode::Text(text) => text.clone(),
            MarkdownNode::Element(MarkdownElement { tag, children, href, start }) => {
                let attribute = href.clone().or(start.map(|start| start.to_string()));
                format!(
                    "{tag:?}{}({})",
                    attribute.map(|value| format!("[{value}]")).unwrap_or_default(),
                    sketch(children)
                )
            }
        };
        nodes.iter().map(one).collect()
    }

    fn depth(nodes: &[MarkdownNode]) -> usize {
        let one = |node: &MarkdownNode| match node {
            MarkdownNode::Text(_) => 0,
            MarkdownNode::Element(element) => 1 + depth(&element.children),
        };
        nodes.iter().map(one).max().unwrap_or(0)
    }

    #[test]
    fn headings_lists_tables_and_code_keep_their_shape() {
        let source =
            "## Total\n\n3. **a**\n4. `b`\n\n| x | y |\n|---|---|\n| 1 | ~~2~~ |\n\n```js\nlet a;\n```\n- [x] paid";
        assert_eq!(
            sketch(&parse(source)),
            "H2(Total)Ol[3](Li(Strong(a))Li(Code(b)))Table(Tr(Th(x)Th(y))Tr(Td(1)Td(Del(2))))Pre(let a;\n)Ul(Li(☑ paid))"
        );
    }

    #[test]
    fn html_stays_text_and_only_web_links_are_links() {
        let source = "a <img src=x> [b](javascript:alert(1)) [c](/here) [d](HTTPS://shop.example/x) <me@shop.example>";
        assert_eq!(sketch(&parse(source)), "P(a <img src=x> b c A[https://shop.example/x](d) me@shop.example)");
        assert_eq!(sketch(&parse("<script>\nx\n</script>")), "Pre(<script>\nx\n</script>)");
    }

    #[test]
    fn a_picture_becomes_a_link() {
        assert_eq!(sketch(&parse("![](http://a.example/p)")), "P(A[http://a.example/p](http://a.example/p))");
        assert_eq!(sketch(&parse("[![b](http://a.example/p)](http://b.example/)")), "P(A[http://b.example/](b))");
    }

    #[test]
    fn deep_nesting_is_flattened_and_keeps_its_words() {
        let nodes = parse(&format!("{} deep `word`", ">".repeat(5000)));
        assert_eq!(depth(&nodes), MAX_DEPTH);
        assert!(sketch(&nodes).contains("deep word"));
    }
}
