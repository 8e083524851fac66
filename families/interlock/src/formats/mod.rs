//! Layers of digits, BurrTools' files and meshes for printing.

mod layers;
mod mesh;
mod problem;
mod stl;
mod xmpuzzle;

use levelmill_family::{Export, ExportOption, Formats, Found};

pub use self::layers::template_layers;
use crate::{
    Interlock,
    moves::{self, Move},
    puzzle::Puzzle,
};

impl Formats for Interlock {
    const TELLTALE: &'static str = "rows of digits";
    const EXPORTS: &'static [Export] = &[
        Export {
            name: "stl",
            help: "Meshes to print: each piece, all pieces on a plate, and the assembled puzzle",
            options: &[
                ExportOption { name: "voxel", help: "The edge of a voxel, in mm", default: 10.0 },
                ExportOption {
                    name: "clearance",
                    help: "The gap between two pieces, in mm",
                    default: 0.1,
                },
            ],
        },
        Export { name: "xmpuzzle", help: "A BurrTools file for each puzzle", options: &[] },
    ];

    fn recognise(text: &str) -> usize {
        if xmpuzzle::is_xml(text) && text.contains("<puzzle") {
            text.lines().count()
        } else {
            layers::count_rows(text)
        }
    }

    fn read_each(text: &str, found: Found<'_, Puzzle>) {
        if xmpuzzle::is_xml(text) {
            xmpuzzle::read(text).into_iter().for_each(found);
        } else {
            layers::read(text, found);
        }
    }

    fn write(puzzle: &Puzzle) -> Option<String> {
        let layers = puzzle.layers().into_iter().map(|rows| rows.join("\n") + "\n");
        Some(Vec::from_iter(layers).join("\n"))
    }

    fn notation(_: &Puzzle, solution: &Vec<Move>, labels: &[String]) -> String {
        let moves: Vec<_> = solution.iter().map(|step| step.text(labels)).collect();
        format!("{}: {}", moves::level_text(solution), moves.join(", "))
    }

    fn labelled(solution: &Vec<Move>, labels: &[String]) -> Option<serde_json::Value> {
        let digit = |&digit: &u8| labels.get(usize::from(digit).checked_sub(1)?)?.parse().ok();
        let renamed = |step: &Move| {
            Some(Move { pieces: step.pieces.iter().map(digit).collect::<Option<_>>()?, ..*step })
        };
        serde_json::to_value(solution.iter().map(renamed).collect::<Option<Vec<_>>>()?).ok()
    }

    fn export(
        format: &str,
        levels: &[(&str, &Puzzle)],
        options: &[f64],
    ) -> Result<Vec<(String, Vec<u8>)>, String> {
        match (format, options) {
            ("stl", &[voxel, clearance]) => {
                let scale = mesh::Scale::new(voxel, clearance)?;
                Ok(levels
                    .iter()
                    .flat_map(|(title, puzzle)| stl::files(title, puzzle, scale))
                    .collect())
            }
            ("xmpuzzle", _) => Ok(levels
                .iter()
                .map(|(title, puzzle)| (format!("{title}.xmpuzzle"), xmpuzzle::write(puzzle)))
                .collect()),
            _ => {
                Err("interlock exports `stl`, with a voxel size and a clearance, and `xmpuzzle`"
                    .into())
            }
        }
    }
}
