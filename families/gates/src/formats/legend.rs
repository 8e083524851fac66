//! The lines under a picture, which say what each letter is.

use std::collections::BTreeMap;

use levelmill_kit::text::{printable, suggestion};

use super::line::{Line, ParseError};
use crate::grid::Colour;

const KEYWORDS: [&str; 5] = ["ice", "key", "period", "open", "offset"];

/// What one line says of a brick or a gate.
#[derive(Clone, Default)]
pub struct Entry {
    pub line: usize,
    pub colours: Vec<Colour>,
    pub size: Option<[u8; 2]>,
    pub ice: Option<u8>,
    pub key: Option<char>,
    pub period: Option<u8>,
    pub open: Option<u8>,
    pub offset: Option<u8>,
}

pub struct Queue {
    pub line: usize,
    pub spot: [u8; 2],
    pub bricks: Vec<char>,
}

#[derive(Default)]
pub struct Legend {
    pub entries: BTreeMap<char, Entry>,
    pub queues: Vec<Queue>,
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty())
}

fn as_letter(word: &str) -> Option<char> {
    word.parse().ok().filter(char::is_ascii_alphabetic)
}

fn is_queue(head: &str) -> bool {
    words(head).next().is_some_and(|word| word.eq_ignore_ascii_case("queue"))
}

/// Whether a line starts as an entry or a queue does.
pub fn is_legend(text: &str) -> bool {
    text.split_once([':', '=']).is_some_and(|(head, _)| {
        is_queue(head)
            || words(head).next().is_some() && words(head).all(|w| as_letter(w).is_some())
    })
}

fn quoted(word: &str) -> String {
    format!("`{}`", printable(&word.chars().take(40).collect::<String>()))
}

fn number(word: Option<&str>, after: &str) -> Result<u8, String> {
    word.and_then(|word| word.parse().ok())
        .ok_or_else(|| format!("`{after}` needs a small whole number"))
}

fn brick_letter(word: &str) -> Result<char, String> {
    let letter = as_letter(word).map(|letter| letter.to_ascii_uppercase());
    letter.ok_or_else(|| format!("{} is not a brick's letter", quoted(word)))
}

fn once<T>(field: &mut Option<T>, value: T, name: &str) -> Result<(), String> {
    field.replace(value).map_or(Ok(()), |_| Err(format!("the {name} is given twice")))
}

impl Legend {
    pub fn read(lines: &[Line]) -> Result<Self, ParseError> {
        let mut legend = Self::default();
        for line in lines {
            legend.add(line).map_err(|cause| line.error(cause))?;
        }
        Ok(legend)
    }

    fn add(&mut self, line: &Line) -> Result<(), String> {
        let Some((head, body)) = line.text.split_once([':', '=']).filter(|_| is_legend(line.text))
        else {
            return Err(
                "this is no line of a legend, such as `A: red`; start a comment with `;`".into()
            );
        };
        if is_queue(head) {
            let spot: Vec<_> = words(head).skip(1).map(str::parse).collect();
            let [Ok(x), Ok(y)] = spot[..] else {
                return Err("a queue needs its spot as x,y from 0, as in `queue 2,0: E F`".into());
            };
            let bricks = words(body).map(brick_letter).collect::<Result<_, _>>()?;
            self.queues.push(Queue { line: line.number, spot: [x, y], bricks });
            return Ok(());
        }
        let entry = Entry { line: line.number, ..Entry::read(body)? };
        for letter in words(head).filter_map(as_letter) {
            entry.suits(letter)?;
            if let Some(earlier) = self.entries.insert(letter, entry.clone()) {
                return Err(format!("line {} already says what {letter} is", earlier.line));
            }
        }
        Ok(())
    }
}

impl Entry {
    fn read(body: &str) -> Result<Self, String> {
        let mut entry = Self::default();
        let body = body.to_lowercase();
        let mut words = words(&body);
        while let Some(word) = words.next() {
            let size =
                word.split_once(['x', '×']).and_then(|(w, h)| w.parse().ok().zip(h.parse().ok()));
            let colour = Colour::ALL.into_iter().find(|colour| colour.name() == word);
            match (word, colour, size) {
                (_, Some(colour), _) if entry.colours.len() < 100 => entry.colours.push(colour),
                (_, Some(_), _) => return Err("that is too many colours".into()),
                (_, _, Some((w, h))) => once(&mut entry.size, [w, h], "size")?,
                ("ice", ..) => once(&mut entry.ice, number(words.next(), word)?, word)?,
                ("period", ..) => once(&mut entry.period, number(words.next(), word)?, word)?,
                ("open", ..) => once(&mut entry.open, number(words.next(), word)?, "open time")?,
                ("offset", ..) => once(&mut entry.offset, number(words.next(), word)?, word)?,
                ("key", ..) => {
                    let letter = words.next().ok_or("`key` needs a brick's letter")?;
                    once(&mut entry.key, brick_letter(letter)?, word)?;
                }
                _ => {
                    let known = Colour::ALL.map(Colour::name).into_iter().chain(KEYWORDS);
                    return Err(format!(
                        "{} is unknown; {}",
                        quoted(word),
                        suggestion(word, known)
                    ));
                }
            }
        }
        Ok(entry)
    }

    fn suits(&self, letter: char) -> Result<(), String> {
        let is_timed = self.period.or(self.open).or(self.offset).is_some();
        let cause = match letter.is_ascii_uppercase() {
            _ if self.colours.is_empty() => "needs a colour",
            true if self.colours.len() > 1 => "is a brick, so it has one colour",
            true if self.key.is_some() || is_timed => {
                "is a brick; keys and timers go on a gate's line"
            }
            false if self.ice.is_some() || self.size.is_some() => {
                "is a gate; ice and sizes go on a brick's line"
            }
            false if is_timed && self.period.zip(self.open).is_none() => {
                "needs both `period` and `open`"
            }
            _ => return Ok(()),
        };
        Err(format!("{letter} {cause}"))
    }
}
