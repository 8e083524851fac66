//! Boxes as text: Rush Hour boards on a line each, and grids with a legend under them.

mod board;
mod grid;
mod legend;
mod lid;
mod lines;
mod row;
mod table;
mod turn;

use levelmill_family::{Export, Formats, Found, Reading};
use levelmill_kit::grid::Direction;
use serde_json::{Value, json};

use crate::{
    Panels,
    core::Scratch,
    draw,
    puzzle::{Puzzle, letter},
    rules::Move,
    template::Template,
};

const RUSH_HOUR: &str = "rush-hour";
const GRIDS: &str = "panels";

/// A line of the text, and what is wrong there.
type Flaw = (usize, String);

pub fn read_template(text: &str) -> Result<Template, Flaw> {
    let entry = lines::template(text).ok_or((1, "it has no rows".into()))?;
    Ok(board::read_drawing(&entry, true)?.template)
}

/// A grid and its legend, which say all that there is to a box.
fn write(puzzle: &Puzzle) -> String {
    format!(
        "{}\n{}",
        draw::grid(puzzle, puzzle.start(), '.', 'x').join("\n"),
        legend::write(puzzle)
    )
}

impl Formats for Panels {
    const TELLTALE: &'static str = "rows of letters";
    const EXPORTS: &'static [Export] = &[
        Export {
            name: RUSH_HOUR,
            help: "Rush Hour boards, for boxes with no pins, short grooves or blocks",
            options: &[],
        },
        Export {
            name: GRIDS,
            help: "Boxes as text, to edit by hand and solve again",
            options: &[],
        },
    ];

    fn recognise(text: &str) -> usize {
        lines::recognise(text)
    }

    fn read_each(text: &str, found: Found<'_, Puzzle>) {
        let read = |(entry, position): (lines::Entry, usize)| {
            let name = entry.title.clone().unwrap_or_else(|| position.to_string());
            match board::read(&entry) {
                Ok(board::Drawing { template, labels, note }) => Reading {
                    labels,
                    note,
                    ..Reading::new(name, entry.rows[0].line, Ok(template.puzzle))
                },
                Err((line, cause)) => Reading::new(name, line, Err(cause)),
            }
        };
        lines::entries(text).zip(1..).map(read).for_each(found);
    }

    fn write(puzzle: &Puzzle) -> Option<String> {
        Some(write(puzzle))
    }

    fn turned(
        puzzle: &Puzzle,
        solution: &Vec<Move>,
        exit: Direction,
    ) -> Option<(Puzzle, Vec<Move>)> {
        Some(turn::turned(puzzle, solution, exit))
    }

    fn notation(puzzle: &Puzzle, solution: &Vec<Move>, labels: &[String]) -> String {
        let mut stops: Vec<i64> = puzzle.panels.iter().map(|panel| panel.stop.into()).collect();
        let word = |&Move { panel, to }: &Move| {
            let by = to.saturating_sub(std::mem::replace(stops.get_mut(panel)?, to));
            Some(match labels.get(panel) {
                Some(label) => format!("{label}{by:+}"),
                None => format!("{}{by:+}", letter(panel)),
            })
        };
        solution.iter().filter_map(word).collect::<Vec<_>>().join(" ")
    }

    fn labelled(solution: &Vec<Move>, labels: &[String]) -> Option<Value> {
        let label = |&Move { panel, to }: &Move| {
            Some(json!({"panel": panel, "label": labels.get(panel)?, "to": to}))
        };
        solution.iter().map(label).collect()
    }

    fn export(
        format: &str,
        levels: &[(&str, &Puzzle)],
        _options: &[f64],
    ) -> Result<Vec<(String, Vec<u8>)>, String> {
        if format == GRIDS {
            let grids = levels.iter().map(|(title, it)| format!("# {title}\n{}\n", write(it)));
            return Ok(vec![("panels.txt".into(), String::from_iter(grids).into_bytes())]);
        } else if format != RUSH_HOUR {
            return Err(format!(
                "panels have no export `{format}`; they have `{RUSH_HOUR}` and `{GRIDS}`"
            ));
        }
        let (mut lines, mut grids) = (String::new(), String::new());
        let mut map = Scratch::take();
        for (title, puzzle) in levels {
            let Some(rows) = board::write(puzzle) else { continue };
            if puzzle.width == puzzle.height {
                lines += &board::database_line(puzzle, &rows.concat(), &mut map);
            } else {
                // A line does not say where its rows end, so only a square can be one.
                grids += &format!("# {title}\n{}\n\n", rows.join("\n"));
            }
        }
        let files = [("rush-hour.txt", lines), ("rush-hour-grids.txt", grids)];
        let written = files.into_iter().filter(|(_, text)| !text.is_empty());
        Ok(written.map(|(name, text)| (name.to_owned(), text.into_bytes())).collect())
    }
}
