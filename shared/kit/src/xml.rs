//! Parsing XML within bounds that the parser lacks.

use roxmltree::{Document, Node, ParsingOptions};

/// The parser compares an element's attributes in pairs.
const MOST_ATTRIBUTES: usize = 200;
/// It copies the namespaces in scope for each element that adds one.
const MOST_NAMESPACES: usize = 200;
const MOST_NODES: u32 = 10_000_000;

/// A document that knows the lines of its nodes.
pub struct Xml<'a> {
    document: Document<'a>,
    first_line: usize,
    line_ends: Vec<usize>,
}

impl<'a> Xml<'a> {
    /// An error is a line and a cause.
    pub fn parse(text: &'a str) -> Result<Self, (usize, String)> {
        // The parser takes no blank line above the declaration.
        let xml = text.trim_start();
        let first_line = 1 + text[..text.len() - xml.len()].matches('\n').count();
        if is_overloaded(xml) {
            return Err((first_line, "its XML has too many attributes or namespaces".into()));
        }
        // The parser never fetches a DTD, but a few entities can unfold to any size.
        if let Some(at) = xml.find("<!ENTITY") {
            let cause = "its XML declares an entity; write the text out in its place";
            return Err((first_line + xml[..at].matches('\n').count(), cause.into()));
        }
        let options =
            ParsingOptions { nodes_limit: MOST_NODES, allow_dtd: true, ..Default::default() };
        let document = Document::parse_with_options(xml, options).map_err(|error| {
            (first_line - 1 + error.pos().row as usize, format!("its XML is broken: {error}"))
        })?;
        let line_ends = xml.match_indices('\n').map(|(at, _)| at).collect();
        Ok(Self { document, first_line, line_ends })
    }

    pub fn root(&self) -> Node<'_, 'a> {
        self.document.root_element()
    }

    pub fn line_of(&self, node: Node) -> usize {
        self.first_line + self.line_ends.partition_point(|&end| end < node.range().start)
    }
}

fn is_overloaded(xml: &str) -> bool {
    // Each attribute has a `=` and two quotes. Prose may have many of one, but not of both.
    let attributes = |tag: &str| tag.matches('=').count().min(tag.matches(['"', '\'']).count() / 2);
    xml.matches("xmlns:").count() > MOST_NAMESPACES
        || xml.split('<').any(|tag| attributes(tag) > MOST_ATTRIBUTES)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(text: &str) -> (usize, String) {
        Xml::parse(text).err().unwrap()
    }

    #[test]
    fn deep_nesting_needs_no_stack() {
        assert!(Xml::parse(&("<a>".repeat(100_000) + &"</a>".repeat(100_000))).is_ok());
    }

    #[test]
    fn attributes_are_bounded_in_each_element_and_namespaces_in_all() {
        let many = |item: fn(u32) -> String| (0..300).map(item).collect::<String>();
        let attributes = format!("<a{}/>", many(|n| format!(" a{n} = ''")));
        let namespaces = format!("<a>{}</a>", many(|n| format!("<b xmlns:n{n}='u'/>")));
        for text in [attributes, namespaces] {
            assert!(refusal(&text).1.contains("too many"));
        }
        assert!(
            Xml::parse(&format!("<a>{}{}</a>", "=".repeat(300), "<b c=''/>".repeat(300))).is_ok()
        );
    }

    #[test]
    fn a_doctype_is_passed_over_unless_it_declares_entities() {
        assert!(Xml::parse("<!DOCTYPE a SYSTEM 'missing.dtd'><a/>").is_ok());
        assert!(Xml::parse("<!DOCTYPE a [<!ELEMENT a (#PCDATA)>]><a/>").is_ok());
        let (line, cause) = refusal("<!DOCTYPE a [\n<!ENTITY b 'c'>]><a>&b;</a>");
        assert!(line == 2 && cause.contains("entity"));
    }

    #[test]
    fn blank_lines_above_the_declaration_are_counted() {
        let xml = Xml::parse("\n\n<?xml version='1.0'?>\n<a/>").unwrap();
        assert_eq!(xml.line_of(xml.root()), 4);
        assert_eq!(refusal("\n\n<a>\n</b>").0, 4);
    }
}
