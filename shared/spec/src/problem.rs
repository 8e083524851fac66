//! Spec errors, shown under the line that they are about.

use std::{collections::BTreeMap, fmt, ops::Range};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use levelmill_family::chapter::Defect;
use levelmill_kit::text::printable;

/// More than this many problems at once help nobody.
const MOST_SHOWN: usize = 20;

pub(crate) type Span = Range<usize>;

/// Where the keys of one table stand. The empty key is the table's own header.
pub(crate) type KeySpans = BTreeMap<String, Span>;

/// A spec's text, and where each key stands in it.
#[derive(Clone, Debug)]
pub struct Places {
    pub(crate) path: String,
    pub(crate) text: String,
    pub(crate) top: KeySpans,
    pub(crate) chapters: Vec<KeySpans>,
}

/// Everything that is wrong with a spec, ready to print.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SpecError {
    pub(crate) text: String,
    /// The causes alone, for a spec that its reader has not seen.
    pub causes: String,
}

impl fmt::Display for SpecError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl std::error::Error for SpecError {}

impl Places {
    /// Whether a chapter, or a default that reaches it, sets the key.
    pub fn has(&self, chapter: usize, key: &str) -> bool {
        self.chapters.get(chapter).is_some_and(|keys| keys.contains_key(key))
    }

    /// An error about one key of a chapter, or of the top if no chapter is given.
    pub fn error(&self, chapter: Option<usize>, defect: Defect) -> SpecError {
        self.errors([(chapter, defect)])
    }

    pub fn errors(&self, defects: impl IntoIterator<Item = (Option<usize>, Defect)>) -> SpecError {
        let located = defects.into_iter().map(|(chapter, defect)| {
            let keys =
                chapter.and_then(|position| self.chapters.get(position)).unwrap_or(&self.top);
            (keys.get(&defect.key).or(keys.get("")).cloned().unwrap_or(0..0), defect)
        });
        self.render(located.collect())
    }

    pub(crate) fn render(&self, mut problems: Vec<(Span, Defect)>) -> SpecError {
        problems.sort_by_key(|(span, _)| span.start);
        // A wrong default is wrong in every chapter.
        problems.dedup();
        let mut shown: Vec<_> = problems
            .iter()
            .take(MOST_SHOWN)
            .map(|(span, defect)| self.render_one(span, defect))
            .collect();
        if problems.len() > MOST_SHOWN {
            shown.push(format!("… and {} more", problems.len() - MOST_SHOWN));
        }
        let causes = problems.iter().take(MOST_SHOWN).map(|(_, defect)| printable(&defect.cause));
        SpecError { text: shown.join("\n\n"), causes: Vec::from_iter(causes).join("\n") }
    }

    fn render_one(&self, span: &Span, defect: &Defect) -> String {
        let span = if self.text.get(span.clone()).is_some() { span.clone() } else { 0..0 };
        let line = self.text[..span.start].matches('\n').count() + 1;
        let snippet = Snippet::source(&self.text)
            .path(printable(&self.path))
            .annotation(AnnotationKind::Primary.span(span));
        let report = Level::ERROR
            .primary_title(format!("line {line}: {}", printable(&defect.cause)))
            .element(snippet)
            .element(Level::HELP.message(printable(&defect.fix)));
        Renderer::plain().render(&[report])
    }
}
