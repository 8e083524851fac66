//! SLC: a collection in XML, with a `<Level>` for each board and an `<L>` for each row.

use levelmill_shared::family::Reading;
use roxmltree::{Document, Node};

use super::Collection;
use crate::puzzle::Puzzle;

/// The parser recurses, so elements may lie only this deep. A collection needs four.
const MOST_NESTING: usize = 64;

pub(super) fn is_xml(text: &str) -> bool {
    let start = text.trim_start();
    ["<?xml", "<!", "<SokobanLevels", "<LevelCollection", "<Level"]
        .iter()
        .any(|tag| start.starts_with(tag))
}

pub(super) fn recognise(text: &str) -> usize {
    text.matches("<L>").count() + text.matches("<SokobanLevels").count()
}

pub(super) fn read(text: &str) -> Vec<Reading<Puzzle>> {
    let xml = text.trim_start();
    let first_line = 1 + text[..text.len() - xml.len()].matches('\n').count();
    let broken = |line, cause| {
        vec![Reading { name: "1".into(), line, puzzle: Err(cause), labels: Vec::new() }]
    };
    if nests_too_deeply(xml) {
        return broken(first_line, format!("the XML nests more than {MOST_NESTING} deep"));
    }
    let document = match Document::parse(xml) {
        Ok(document) => document,
        Err(error) => {
            let line = first_line - 1 + error.pos().row as usize;
            return broken(line, format!("the XML is broken: {error}"));
        }
    };
    let line_ends: Vec<_> = xml.match_indices('\n').map(|(at, _)| at).collect();
    let line_of =
        |node: Node| first_line + line_ends.partition_point(|&end| end < node.range().start);
    let named =
        |name: &'static str| move |node: &Node| node.tag_name().name().eq_ignore_ascii_case(name);
    let mut collection = Collection::default();
    for level in document.descendants().filter(named("Level")) {
        let rows = level.children().filter(named("L"));
        let rows: Vec<_> = rows.map(|row| (line_of(row), row.text().unwrap_or(""))).collect();
        let id = level.attributes().find(|attribute| attribute.name().eq_ignore_ascii_case("Id"));
        let title = id.map(|id| id.value().trim()).filter(|id| !id.is_empty());
        collection.add(title, line_of(level), &rows);
    }
    collection.readings
}

fn nests_too_deeply(mut xml: &str) -> bool {
    let mut depth = 0usize;
    while let Some((_, tag)) = xml.split_once('<') {
        let inert = [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>")];
        xml = match inert.iter().find_map(|(open, close)| Some((tag.strip_prefix(open)?, close))) {
            Some((inside, close)) => inside.split_once(close).map_or("", |(_, rest)| rest),
            None if tag.starts_with('/') => {
                depth = depth.saturating_sub(1);
                tag
            }
            None => {
                depth += usize::from(!closes_itself(tag));
                tag
            }
        };
        if depth > MOST_NESTING {
            return true;
        }
    }
    false
}

fn closes_itself(tag: &str) -> bool {
    let mut quote = None;
    let end = tag.find(|symbol| {
        match quote {
            None if symbol == '"' || symbol == '\'' => quote = Some(symbol),
            Some(open) if symbol == open => quote = None,
            _ => {}
        }
        symbol == '<' || (symbol == '>' && quote.is_none())
    });
    end.is_some_and(|end| tag[..end].ends_with('/'))
}

pub(super) fn write(levels: &[(&str, &Puzzle)]) -> String {
    let most =
        |axis: usize| levels.iter().map(|(_, puzzle)| puzzle.size()[axis]).max().unwrap_or(0);
    let mut xml = format!(
        "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<SokobanLevels>\n  <Title>levelmill</Title>\n  \
         <LevelCollection MaxWidth=\"{}\" MaxHeight=\"{}\">\n",
        most(0),
        most(1)
    );
    for (title, puzzle) in levels {
        let ([width, height], id) = (puzzle.size(), maud::html!((title)).into_string());
        xml += &format!("    <Level Id=\"{id}\" Width=\"{width}\" Height=\"{height}\">\n");
        xml.extend(puzzle.rows().iter().map(|row| format!("      <L>{row}</L>\n")));
        xml += "    </Level>\n";
    }
    xml + "  </LevelCollection>\n</SokobanLevels>\n"
}
