//! Playing a campaign a line at a time, at a terminal or from a pipe.

use std::io::{self, BufRead, Read, Write};

use levelmill_campaign::Campaign;
use levelmill_kit::text::{count, printable};
use levelmill_play::{Action, AnySession, GameView, Outlook};
use levelmill_registry::Registry;

use crate::{
    page::{depth_text, reject_line},
    pick::{Pick, find},
};

const COMMANDS: &str =
    "Commands: undo, restart, hint, solution, reject, next, previous, level N, help, quit.";
const LINE_BYTES: u64 = 1 << 16;

#[derive(Debug)]
pub enum Error {
    /// The campaign, or the name of a level, is wrong.
    Input(String),
    Io(io::Error),
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

/// Plays from the level with this number or id, or else the first, until the input ends.
pub fn play(
    campaign: &Campaign,
    registry: Registry,
    level: Option<&str>,
    input: &mut dyn BufRead,
    out: &mut dyn Write,
    prompt: &str,
) -> Result<(), Error> {
    let position = level.map_or(Ok(0), |name| find(campaign, name)).map_err(Error::Input)?;
    let mut player = Player::open(campaign, registry, position).map_err(Error::Input)?;
    let mut rejected = Vec::new();
    player.introduce(out, true)?;
    loop {
        write!(out, "{prompt}")?;
        out.flush()?;
        let Some(line) = read_line(input)? else { return Ok(()) };
        let line = line.trim_start_matches('\u{feff}').trim();
        let words: Vec<_> = line.split_whitespace().map(str::to_lowercase).collect();
        let mut go = |position: Result<usize, String>| match position
            .and_then(|position| Player::open(campaign, registry, position))
        {
            Ok(next) => {
                let is_new = next.pick.puzzle.about().name != player.pick.puzzle.about().name;
                next.introduce(out, is_new).map(|()| Some(next))
            }
            Err(cause) => writeln!(out, "{}", sentence(&cause)).map(|()| None),
        };
        let next = match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["quit" | "exit" | "q"] => return Ok(()),
            ["next"] => {
                let next = Some(player.position + 1).filter(|&at| at < campaign.levels().count());
                go(next.ok_or("this is the last level".into()))?
            }
            ["previous"] => {
                go(player.position.checked_sub(1).ok_or("this is the first level".into()))?
            }
            ["level", name] => go(find(campaign, name))?,
            ["reject"] => {
                rejected.push(player.pick.level.id.as_str());
                writeln!(out, "{}", printable(&reject_line(campaign, &rejected)))?;
                None
            }
            ref words => player.execute(words, line, out).map(|()| None)?,
        };
        player = next.unwrap_or(player);
    }
}

fn read_line(input: &mut dyn BufRead) -> Result<Option<String>, Error> {
    let mut line = Vec::new();
    input.take(LINE_BYTES).read_until(b'\n', &mut line)?;
    if line.len() as u64 == LINE_BYTES {
        return Err(Error::Input(format!("a line of input is longer than {LINE_BYTES} bytes")));
    }
    Ok((!line.is_empty()).then(|| String::from_utf8_lossy(&line).into_owned()))
}

/// A level, and the game that is being played on it.
struct Player<'a> {
    position: usize,
    pick: Pick<'a>,
    game: Box<dyn AnySession>,
}

impl<'a> Player<'a> {
    fn open(campaign: &'a Campaign, registry: Registry, position: usize) -> Result<Self, String> {
        let pick = Pick::at(campaign, position, registry)?;
        Ok(Self { position, game: pick.session()?, pick })
    }

    fn introduce(&self, out: &mut dyn Write, with_help: bool) -> io::Result<()> {
        let Pick { chapter, level, puzzle } = &self.pick;
        let name = level.title().map(|name| format!(" \"{name}\"")).unwrap_or_default();
        let title = format!("Level {}{name} ({}), {}", level.number, level.id, chapter.name);
        let proof = if level.proven { "" } else { " (not proven)" };
        writeln!(out, "{}: {}{proof}", printable(&title), depth_text(puzzle.about(), level))?;
        writeln!(out, "Three stars up to {}, two up to {}.", level.stars.three, level.stars.two)?;
        if with_help {
            self.help(out)?;
        }
        self.board(out)
    }

    fn help(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{}\n{COMMANDS}", self.pick.puzzle.play().manual().how_to_type)
    }

    fn board(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "\n{}\n", self.game.text().trim_end())
    }

    fn execute(&mut self, words: &[&str], line: &str, out: &mut dyn Write) -> io::Result<()> {
        let before = self.game.view();
        let action = match words {
            [] => return self.board(out),
            ["help" | "?"] => return self.help(out),
            ["solution"] => {
                let notation = self.pick.puzzle.notation(&self.pick.level.solution);
                return writeln!(out, "From the start: {}", notation.unwrap_or_default());
            }
            ["undo"] if !before.can_undo => return writeln!(out, "There is nothing to undo."),
            ["undo"] => Action::Undo,
            ["restart"] => Action::Restart,
            _ if before.outlook == Outlook::Solved => {
                return writeln!(out, "This level is solved. Type next, restart or quit.");
            }
            ["hint"] => Action::Hint,
            _ => Action::Typed(line.into()),
        };
        let board = self.game.text();
        if let Err(cause) = self.game.act(&action) {
            return writeln!(out, "{} Type help for more.", sentence(&printable(&cause)));
        }
        let view = self.game.view();
        if let Some(hint) = view.hint.as_ref().filter(|hint| !hint.moves.is_empty()) {
            return writeln!(out, "Hint: {} ({})", hint.moves.join(" "), self.to_go(view.outlook));
        }
        if self.game.text() != board {
            self.board(out)?;
        }
        writeln!(out, "{}", self.news(&view).join("\n"))
    }

    fn to_go(&self, outlook: Outlook) -> String {
        let about = self.pick.puzzle.about();
        match outlook {
            Outlook::Exactly(0) => "nothing more counts".into(),
            Outlook::Exactly(left) => format!("{} to go", about.depth_text(left.into())),
            Outlook::AtMost(left) => format!("at most {} to go", about.depth_text(left.into())),
            _ => "the distance is unknown".into(),
        }
    }

    fn news(&self, view: &GameView) -> Vec<String> {
        let made = self.pick.puzzle.about().depth_text(view.moves.into());
        let mut lines: Vec<_> = view.events.iter().map(|event| sentence(event)).collect();
        lines.extend(view.praise.map(|word| format!("{word}! {} in a row.", view.streak)));
        lines.extend(view.refused.iter().map(|refused| format!("Refused: {}.", refused.sentence)));
        lines.push(match (view.stars, view.outlook) {
            (Some(stars), _) => {
                let shown = "★".repeat(stars as usize) + &"☆".repeat(3 - stars as usize);
                let hints = format!(", with {}", count(view.hints, "hint"));
                let hints = if view.hints > 0 { &hints } else { "" };
                format!("Solved in {made}{hints}: {shown} ({})", count(stars, "star"))
            }
            (_, Outlook::Lost) => format!("{made}. There is no way on from here: undo or restart."),
            _ if view.hint.is_some() => "No hint: the search was cut short.".into(),
            _ => format!("{made} so far."),
        });
        lines
    }
}

fn sentence(text: &str) -> String {
    let mut characters = text.chars();
    let first = characters.next().map(|first| first.to_uppercase().to_string());
    let stop = if text.ends_with(['.', '!', '?']) { "" } else { "." };
    format!("{}{}{stop}", first.unwrap_or_default(), characters.as_str())
}
