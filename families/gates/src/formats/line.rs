//! The lines of a file, and errors that name one.

/// A line without its comment and the spaces around it.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
}

/// Where a board is wrong, and how.
pub struct ParseError {
    pub line: usize,
    pub cause: String,
}

impl Line<'_> {
    pub fn error(&self, cause: impl Into<String>) -> ParseError {
        ParseError { line: self.number, cause: cause.into() }
    }

    /// The top or the bottom of a frame.
    pub fn is_edge(&self) -> bool {
        self.text.len() > 2 && self.text.starts_with('+') && self.text.ends_with('+')
    }

    pub fn marked_title(&self) -> Option<&str> {
        let (word, title) = self.text.split_once(':')?;
        word.trim_end().eq_ignore_ascii_case("title").then(|| title.trim())
    }
}

pub fn lines(text: &str) -> Vec<Line<'_>> {
    let line = |(text, number)| {
        let whole = Line { number, text: str::trim(text) };
        let text = whole.text.split(';').next().unwrap_or_default().trim_end();
        if whole.marked_title().is_some() { whole } else { Line { number, text } }
    };
    let is_comment = |line: &Line| line.text.starts_with("//");
    text.lines()
        .zip(1..)
        .map(line)
        .filter(|line| !line.text.is_empty() && !is_comment(line))
        .collect()
}
