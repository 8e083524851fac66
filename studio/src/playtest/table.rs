//! A play-test's figures as text and as CSV.

use levelmill_kit::text::{count, printable};

use super::{Figures, Playtest};
use crate::export::table::{inert, to_bytes};

pub const COLUMNS: [&str; 12] = [
    "depth", "players", "solved", "gave_up", "quit", "seconds", "expected", "moves", "undos",
    "restarts", "hints", "rating",
];

impl Figures {
    /// One for each of the [`COLUMNS`].
    pub(crate) fn values(&self) -> [Option<f64>; COLUMNS.len()] {
        let [players, solved, gave_up, quit] =
            [self.players, self.solved, self.gave_up, self.quit].map(|it| Some(it as f64));
        let [depth, seconds, undos, restarts, hints] =
            [self.depth.into(), self.seconds, self.undos, self.restarts, self.hints].map(Some);
        [
            depth,
            players,
            solved,
            gave_up,
            quit,
            seconds,
            self.expected_seconds,
            self.moves,
            undos,
            restarts,
            hints,
            self.rating,
        ]
    }

    pub(crate) fn cells(&self) -> [String; COLUMNS.len()] {
        self.values().map(|value| value.map(|it| it.to_string()).unwrap_or_default())
    }
}

impl Playtest {
    pub fn csv(&self) -> Vec<u8> {
        let header =
            ["number", "id", "chapter"].into_iter().chain(COLUMNS).chain(["flags", "notes"]);
        let row = |level: &Figures| {
            let place = [level.number.to_string(), inert(&level.id), inert(&level.chapter)];
            let words = [level.flags.join(" "), inert(&level.notes.join(" | "))];
            Vec::from_iter(place.into_iter().chain(level.cells()).chain(words))
        };
        to_bytes(
            [header.map(String::from).collect()]
                .into_iter()
                .chain(self.levels.iter().map(row))
                .collect(),
        )
    }

    pub fn table(&self) -> String {
        let line = |number: &str, id: &str, cells: [String; COLUMNS.len()], flags: &str| {
            let cell = |(text, name): (&String, &str)| format!(" {text:>0$}", name.len().max(5));
            let cells: String = cells.iter().zip(COLUMNS).map(cell).collect();
            printable(format!("{number:>5} {id:12}{cells}  {flags}").trim_end())
        };
        let mut lines = vec![line("level", "id", COLUMNS.map(String::from), "")];
        lines.extend(
            self.levels
                .iter()
                .map(|it| line(&it.number.to_string(), &it.id, it.cells(), &it.flags.join(" "))),
        );
        for level in &self.levels {
            lines.extend(level.notes.iter().map(|note| format!("level {}: {note}", level.number)));
        }
        lines.push(self.summary());
        lines.join("\n")
    }

    pub fn summary(&self) -> String {
        let [spikes, easy, quit] = ["spike", "easy", "quit"]
            .map(|flag| self.levels.iter().filter(|it| it.flags.contains(&flag)).count());
        let (testers, levels, spikes) = (
            count(self.testers, "tester"),
            count(self.levels.len(), "level"),
            count(spikes, "spike"),
        );
        format!(
            "{testers} played {levels}: {spikes}, {easy} too easy, and {quit} where somebody quit"
        )
    }
}
