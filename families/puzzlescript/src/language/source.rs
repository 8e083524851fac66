//! A source as sections of lines, without its comments.

use super::{MOST_SOURCE_BYTES, Mistake, folded};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    Prelude,
    Objects,
    Legend,
    Sounds,
    Layers,
    Rules,
    Conditions,
    Levels,
}

const HEADINGS: [(&str, Section); 7] = [
    ("OBJECTS", Section::Objects),
    ("LEGEND", Section::Legend),
    ("SOUNDS", Section::Sounds),
    ("COLLISIONLAYERS", Section::Layers),
    ("RULES", Section::Rules),
    ("WINCONDITIONS", Section::Conditions),
    ("LEVELS", Section::Levels),
];

pub const MESSAGE: &str = "message";

/// A line that has code, or is blank. One that has only a comment is neither.
#[derive(Debug)]
pub struct Line {
    pub number: usize,
    pub code: String,
}

impl Line {
    pub fn mistake(&self, cause: impl AsRef<str>) -> Mistake {
        Mistake::at(self.number, cause)
    }
}

pub struct Source<'a> {
    head: &'a str,
    sections: [Vec<Line>; 8],
}

impl<'a> Source<'a> {
    /// How many of the headings a text has on lines of their own.
    pub fn headings_in(text: &str) -> usize {
        let mut found = [false; HEADINGS.len()];
        for line in text.lines() {
            let code = line.split('(').next().unwrap_or_default().trim();
            let at = HEADINGS.iter().position(|(name, _)| name.eq_ignore_ascii_case(code));
            at.into_iter().for_each(|at| found[at] = true);
        }
        found.into_iter().filter(|&it| it).count()
    }

    pub fn read(text: &'a str) -> Result<Self, Mistake> {
        if text.len() > MOST_SOURCE_BYTES {
            let cause = format!("a game is at most {} KiB", MOST_SOURCE_BYTES >> 10);
            return Err(Mistake::at(0, cause));
        }
        let mut source = Self { head: text, sections: Default::default() };
        let (mut section, mut comments, mut end) = (Section::Prelude, Comments::default(), 0);
        for (written, number) in text.split_inclusive('\n').zip(1..) {
            end += written.len();
            let is_blank = comments.depth == 0 && written.trim().is_empty();
            let line = Line { number, code: comments.strip(written, number, section) };
            let is_rule = line.code.chars().all(|mark| mark == '=' || mark.is_whitespace());
            let heading = line.heading().filter(|_| section != Section::Levels);
            match heading {
                Some(next) => section = line.follows(section, next)?,
                None if is_blank || !is_rule => source.sections[section as usize].push(line),
                None => {}
            }
            if source.section(Section::Levels).is_empty() && comments.depth == 0 {
                source.head = &text[..end];
            }
        }
        match HEADINGS.get(section as usize) {
            None => Ok(source),
            Some(_) if comments.depth > 0 => {
                Err(Mistake::at(comments.opened, "the comment that `(` opens here never ends"))
            }
            Some((name, _)) => Err(Mistake::at(0, format!("the game has no section {name}"))),
        }
    }

    pub fn section(&self, section: Section) -> &[Line] {
        &self.sections[section as usize]
    }

    /// All that stands above the levels.
    pub fn head(&self) -> String {
        self.head.trim_end().to_owned() + "\n"
    }
}

impl Line {
    fn heading(&self) -> Option<Section> {
        let heading = HEADINGS.iter().find(|(name, _)| name.eq_ignore_ascii_case(&self.code));
        heading.map(|&(_, section)| section)
    }

    fn follows(&self, last: Section, next: Section) -> Result<Section, Mistake> {
        let (due, section) = HEADINGS[last as usize];
        if section == next {
            return Ok(next);
        }
        let order = HEADINGS.map(|(name, _)| name).join(", ");
        Err(self.mistake(format!("the section {due} is due here; every game has {order}")))
    }
}

/// Comments nest, and span lines.
#[derive(Default)]
struct Comments {
    depth: usize,
    opened: usize,
}

impl Comments {
    fn strip(&mut self, written: &str, number: usize, section: Section) -> String {
        let (mut code, mut is_over) = (String::new(), false);
        for (at, mark) in written.char_indices() {
            match mark {
                '(' if self.depth == 0 => {
                    if !is_over && opens_message(&code, section) {
                        code += &written[at..];
                        break;
                    }
                    // A rule or a row ends at its first comment.
                    is_over =
                        !code.is_empty() && matches!(section, Section::Rules | Section::Levels);
                    (self.depth, self.opened) = (1, number);
                }
                '(' => self.depth += 1,
                _ if self.depth > 0 => {
                    self.depth -= usize::from(mark == ')');
                    code.extend((self.depth == 0 && !code.is_empty()).then_some(' '));
                }
                ')' if section != Section::Levels => {}
                _ if is_over || (code.is_empty() && mark.is_whitespace()) => {}
                _ => code.push(mark),
            }
        }
        code.trim_end().to_owned()
    }
}

/// In a message, brackets are text.
fn opens_message(code: &str, section: Section) -> bool {
    match section {
        Section::Levels => is_message(code),
        Section::Rules => message_start(code).is_some(),
        _ => false,
    }
}

pub fn is_message(code: &str) -> bool {
    code.get(..MESSAGE.len()).is_some_and(|word| folded(word) == MESSAGE)
}

/// Where the command `message` stands in a rule.
pub fn message_start(code: &str) -> Option<usize> {
    let mut words = code.split(|mark: char| mark.is_whitespace() || "[]|>(".contains(mark));
    let word = words.find(|word| word.eq_ignore_ascii_case(MESSAGE))?;
    Some(word.as_ptr().addr() - code.as_ptr().addr())
}
