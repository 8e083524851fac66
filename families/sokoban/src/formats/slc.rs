//! SLC: a collection in XML, with a `<Level>` for each board and an `<L>` for each row.

use levelmill_family::{Found, Reading};
use levelmill_kit::xml::Xml;
use roxmltree::Node;

use super::Collection;
use crate::puzzle::Puzzle;

pub(super) fn is_xml(text: &str) -> bool {
    let start = text.trim_start().chars().take(16).collect::<String>().to_ascii_lowercase();
    ["<?xml", "<!", "<sokobanlevels", "<level"].iter().any(|tag| start.starts_with(tag))
}

pub(super) fn recognise(text: &str) -> usize {
    let text = text.to_ascii_lowercase();
    text.matches("<l>").count() + text.matches("<sokobanlevels").count()
}

pub(super) fn read(text: &str, found: Found<'_, Puzzle>) {
    let xml = match Xml::parse(text) {
        Ok(xml) => xml,
        Err((line, cause)) => {
            return found(Reading::new("1".into(), line, Err(cause)));
        }
    };
    let named =
        |name: &'static str| move |node: &Node| node.tag_name().name().eq_ignore_ascii_case(name);
    let mut collection = Collection::of(text, found);
    for level in xml.root().descendants().filter(named("Level")) {
        let rows = level.children().filter(named("L"));
        let rows: Vec<_> = rows.map(|row| (xml.line_of(row), row.text().unwrap_or(""))).collect();
        let id = level.attributes().find(|attribute| attribute.name().eq_ignore_ascii_case("Id"));
        let title = id.map(|id| id.value().trim()).filter(|id| !id.is_empty());
        collection.add(title, xml.line_of(level), &rows, None);
    }
}

pub(super) fn write(levels: &[(&str, &Puzzle)]) -> String {
    let most =
        |axis: usize| levels.iter().map(|(_, puzzle)| puzzle.size()[axis]).max().unwrap_or(0);
    let mut xml = format!(
        "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<SokobanLevels>\n  <Title>levelmill</Title>\n  \
         <Description>Levels of a levelmill campaign</Description>\n  \
         <LevelCollection Copyright=\"\" MaxWidth=\"{}\" MaxHeight=\"{}\">\n",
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
