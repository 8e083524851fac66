//! The lines under a grid, which give its panels their axes, short grooves and pins.

use std::fmt::Write;

use levelmill_kit::text::{printable, shortened, suggestion};

use super::{Flaw, row::Row};
use crate::puzzle::{Axis, Groove, LID, MOST_PANELS, Pin, Puzzle, letter};

const KEYWORDS: [&str; 4] = ["axis", "groove", "key", "ring"];

/// What one line says of a panel.
#[derive(Default)]
pub struct Note {
    line: usize,
    pub letter: char,
    pub axis: Option<Axis>,
    groove: Option<[u8; 2]>,
    key: Option<char>,
    ring: Option<u8>,
}

/// The letter that a line such as `B: groove 0 to 2` is about, and the words after it.
pub fn split(text: &str) -> Option<(char, impl Iterator<Item = &str>)> {
    let (head, body) = text.split_once(':')?;
    let letter = head.trim().parse().ok().filter(char::is_ascii_alphabetic)?;
    let words = body.split(|mark: char| !mark.is_alphanumeric());
    Some((letter, words.filter(|word| !word.is_empty() && *word != "to")))
}

/// Whether a line can be nothing but a note.
pub fn is_note(text: &str) -> bool {
    let first = split(text).and_then(|(_, mut words)| words.next());
    first.is_some_and(|word| KEYWORDS.iter().any(|it| it.eq_ignore_ascii_case(word)))
}

pub fn read(rows: &[Row]) -> Result<Vec<Note>, Flaw> {
    let mut notes: Vec<Note> = Vec::new();
    for &Row { line, ref cells, .. } in rows {
        let note = Note::read(&String::from_iter(cells)).map_err(|cause| (line, cause))?;
        if let Some(earlier) = notes.iter().find(|earlier| earlier.letter == note.letter) {
            return Err((
                line,
                format!("line {} is about `{}` already", earlier.line, note.letter),
            ));
        }
        notes.push(Note { line, ..note });
    }
    Ok(notes)
}

impl Note {
    fn read(text: &str) -> Result<Self, String> {
        let (letter, mut words) =
            split(text).ok_or("this is no line about a panel, such as `B: groove 0 to 2`")?;
        let mut note = Self { letter, ..Self::default() };
        while let Some(word) = words.next().map(str::to_lowercase) {
            let mut stop = || words.next().and_then(|word| word.parse().ok());
            let is_twice = match &*word {
                "groove" => {
                    let ends =
                        stop().zip(stop()).ok_or("`groove` needs two stops, as in `0 to 2`")?;
                    note.groove.replace(ends.into()).is_some()
                }
                "ring" => note.ring.replace(stop().ok_or("`ring` needs a stop")?).is_some(),
                "key" => {
                    let key = words.next().and_then(|word| word.parse().ok());
                    note.key.replace(key.ok_or("`key` needs a panel's letter")?).is_some()
                }
                "axis" => match words.next() {
                    Some("x" | "X") => note.axis.replace(Axis::X).is_some(),
                    Some("y" | "Y") => note.axis.replace(Axis::Y).is_some(),
                    _ => return Err("`axis` needs `x` or `y`".into()),
                },
                _ => {
                    let fix = suggestion(&word, KEYWORDS);
                    return Err(format!("`{}` is unknown; {fix}", printable(&shortened(&word))));
                }
            };
            if is_twice {
                return Err(format!("`{word}` is given twice"));
            }
        }
        if note.key.is_some() != note.ring.is_some() {
            return Err("a pin needs both its `key` and its `ring`, as in `key C, ring 2`".into());
        }
        Ok(note)
    }
}

/// Gives the panels, which have these letters, their grooves and then their pins.
pub fn apply(notes: &[Note], letters: &[char], puzzle: &mut Puzzle) -> Result<(), Flaw> {
    let index_of = |note: &Note, letter: char| {
        let index = letters.iter().position(|&it| it == letter);
        index.ok_or_else(|| (note.line, format!("the grid has no panel {letter:?}")))
    };
    for note in notes {
        let index = index_of(note, note.letter)?;
        let Some([first, last]) = note.groove else { continue };
        let (panel, groove) = (&mut puzzle.panels[index], Groove { first, last });
        let cause = if last > panel.groove.last {
            format!("the board has room for 0 to {}", panel.groove.last)
        } else if !groove.contains(panel.stop) {
            format!("stands outside it, at {}", panel.stop)
        } else if index == LID && last != panel.groove.last {
            "the lid's must reach the right side".into()
        } else {
            panel.groove = groove;
            continue;
        };
        return Err((
            note.line,
            format!("`{}` has the groove {first} to {last}, and {cause}", note.letter),
        ));
    }
    for note in notes {
        let Some((key, ring)) = note.key.zip(note.ring) else { continue };
        let (index, pin) = (index_of(note, note.letter)?, Pin { key: index_of(note, key)?, ring });
        puzzle.panels[index].pin = Some(pin);
        let flaw = |cause| Err((note.line, format!("`{}` {cause}", note.letter)));
        if !puzzle.panels[pin.key].groove.contains(ring) {
            return flaw(format!("has the ring {ring}, outside the groove of its key, `{key}`"));
        } else if puzzle.keys_of(index).take(MOST_PANELS).any(|key| key == index) {
            return flaw("is in a loop of keys".into());
        }
    }
    Ok(())
}

/// A line for each panel of which its letters do not say everything.
pub fn write(puzzle: &Puzzle) -> String {
    let mut text = String::new();
    for (index, panel) in puzzle.panels.iter().enumerate() {
        let Groove { first, last } = panel.groove;
        let parts = [
            (panel.form.breadth > 1).then(|| format!("axis {}", panel.form.axis.letter())),
            puzzle.has_short_groove(panel).then(|| format!("groove {first} to {last}")),
            panel.pin.map(|pin| format!("key {}, ring {}", letter(pin.key), pin.ring)),
        ];
        let parts = Vec::from_iter(parts.into_iter().flatten());
        if !parts.is_empty() {
            let _ = writeln!(text, "{}: {}", letter(index), parts.join(", "));
        }
    }
    text
}
