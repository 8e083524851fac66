//! Which of the text between boards names which board.

use std::ops::Range;

/// One of these makes a key of several words, such as `Home Page`.
const HEADER_WORDS: &str = "page site website web url mail email e-mail address date created updated \
    modified author by copyright name version levels file comment comments collection difficulty";

/// A line without the marks that make it a comment.
fn bare(line: &str) -> &str {
    let line = line.trim();
    let line = line.strip_prefix("//").unwrap_or(line);
    line.trim_start_matches([';', '#', '%', ' ', '\t']).trim_end_matches(['#', ' '])
}

/// The two halves of a line such as `Author: Someone`.
pub(super) fn field(line: &str) -> Option<(&str, &str)> {
    let (key, value) = bare(line).split_once(':')?;
    let (words, value) = (Vec::from_iter(key.split_whitespace().take(5)), value.trim());
    let is_word =
        |word: &&str| word.chars().all(|it| it.is_ascii_alphabetic() || "-_".contains(it));
    // "The gate: part two" is a title.
    let is_known = |word: &&str| HEADER_WORDS.split(' ').any(|it| it.eq_ignore_ascii_case(word));
    let is_key = words.len() <= 1 || (words.len() <= 4 && words.iter().any(is_known));
    (is_key && words.iter().all(is_word)).then(|| (key.trim(), value))
}

fn title_field(line: &str) -> Option<&str> {
    let (key, value) = field(line)?;
    (key.eq_ignore_ascii_case("title") && !value.is_empty()).then_some(value)
}

fn is_blank(line: &&str) -> bool {
    line.trim().is_empty()
}

/// Whether a line could be a title, being no field, rule or saved solution.
fn is_heading(line: &str) -> bool {
    let text = bare(line);
    let moves = text.chars().filter(|it| "lurdLURD".contains(*it)).count();
    let is_moves = moves > 4 && moves == text.chars().filter(|it| it.is_alphabetic()).count();
    let is_solution = text.get(..8).is_some_and(|word| word.eq_ignore_ascii_case("solution"));
    text.chars().any(char::is_alphanumeric)
        && !(text.starts_with("::") || is_moves || is_solution)
        && field(line).is_none_or(|(key, _)| key.eq_ignore_ascii_case("level"))
}

/// "12", "Level 12" or "Level 12: The gate".
fn is_numbered(line: &str) -> bool {
    let text = bare(line).to_ascii_lowercase();
    match text.strip_prefix("level") {
        Some(rest) => {
            rest.trim_start_matches([' ', '#', ':']).starts_with(|it: char| it.is_ascii_digit())
        }
        None => !text.is_empty() && text.chars().all(|it| it.is_ascii_digit()),
    }
}

/// The title in the last paragraph before a board. The gap's first paragraph `may_be_notes` on the
/// board above it.
fn heading<'a>(gap: &[&'a str], may_be_notes: bool) -> Option<&'a str> {
    let end = gap.iter().rposition(|line| !is_blank(line))? + 1;
    let start = gap[..end].iter().rposition(is_blank).map_or(0, |blank| blank + 1);
    if may_be_notes && start == 0 && end < gap.len() {
        return None;
    }
    // In a paragraph that stands apart, what follows a field is more of a header.
    let fields = gap[start..end].iter().position(|line| !is_heading(line) && field(line).is_some());
    let header = fields.filter(|_| end < gap.len()).map_or(end, |at| start + at);
    let headings = || {
        let lines = (start..end).filter(|&at| at < header || is_numbered(gap[at]));
        lines.map(|at| gap[at]).filter(|line| is_heading(line))
    };
    // Comments may stand between a number and its board.
    let earlier = gap[..start].iter().skip_while(|line| may_be_notes && !is_blank(line));
    let numbered = earlier
        .copied()
        .filter(|line| is_heading(line))
        .chain(headings())
        .filter(|line| is_numbered(line));
    let plain = || headings().rfind(|line| bare(line) == line.trim());
    numbered.last().or_else(plain).or_else(|| headings().next()).map(bare)
}

/// The title of each board, if it has one.
pub(super) fn of<'a>(lines: &[&'a str], boards: &[Range<usize>]) -> Vec<Option<&'a str>> {
    let starts = [0].into_iter().chain(boards.iter().map(|board| board.end));
    let ends = boards.iter().map(|board| board.start).chain([lines.len()]);
    let gaps: Vec<_> = starts.zip(ends).map(|(start, end)| &lines[start..end]).collect();
    let has_field = |gap: &[&str]| gap.iter().any(|line| title_field(line).is_some());
    let fields_lead = has_field(gaps[0]) && !has_field(gaps[boards.len()]);
    let mut titles = vec![None; boards.len()];
    for (next, gap) in gaps.iter().enumerate() {
        let (first_blank, last_blank) =
            (gap.iter().position(is_blank), gap.iter().rposition(is_blank));
        let mut none_yet = true;
        for (at, line) in gap.iter().enumerate() {
            let Some(title) = title_field(line) else { continue };
            let touches_last = next > 0 && first_blank.is_none_or(|blank| at < blank);
            let touches_next = next < boards.len() && last_blank.is_none_or(|blank| at > blank);
            let leads = if touches_last == touches_next { fields_lead } else { touches_next };
            let owner = if leads { Some(next) } else { next.checked_sub(1) };
            // The first `Title:` after a board is its own, whatever stood before it.
            let is_first = std::mem::take(&mut none_yet);
            if let Some(slot) =
                owner.and_then(|owner| titles.get_mut(owner)).filter(|_| leads || is_first)
            {
                *slot = Some(title);
            }
        }
    }
    // A lone `Title:` above the first of several headings names the collection.
    if boards.len() > 1 && titles[1..].iter().all(Option::is_none) && fields_lead {
        titles[0] = heading(gaps[0], false).or(titles[0]);
    }
    let numbers_lead = heading(gaps[0], false).is_some_and(is_numbered);
    let headed = |(at, title): (usize, Option<&'a str>)| {
        title.or_else(|| {
            heading(
                gaps[at],
                at > 0 && !(numbers_lead && gaps[at].first().is_some_and(|line| is_numbered(line))),
            )
        })
    };
    let is_stated = titles.first().is_some_and(Option::is_some);
    let mut titles = Vec::from_iter(titles.into_iter().enumerate().map(headed));
    // So does a heading that no other board has, if fields stand with it.
    if let [first, others @ ..] = &mut titles[..]
        && !(is_stated || numbers_lead || others.is_empty())
        && others.iter().all(Option::is_none)
        && gaps[0].iter().any(|line| field(line).is_some() && !is_heading(line))
    {
        *first = None;
    }
    titles
}
