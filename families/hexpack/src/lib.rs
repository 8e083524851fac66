//! Tap-to-leave hex boards: packed ones, built backwards, and deep locks, climbed for turns.

mod checks;
mod climb;
mod core;
mod draw;
mod effort;
mod formats;
mod grid;
mod likeness;
mod metrics;
mod play;
mod puzzle;
mod reference;
mod rules;
mod settings;
#[cfg(test)]
mod tests;

use levelmill_shared::{
    family::{
        About, AnyFamily, Appraisal, Brief, Defect, Erased, Failure, Family, Rules, Search,
        SolveOptions, Verdict,
    },
    likeness::Sketch,
    play::Play,
    search::{Goal, Meter, Quest},
};

use crate::{metrics::Scorecard, puzzle::Puzzle, rules::Move, settings::Settings};

pub static FAMILY: &dyn AnyFamily = &Erased::<Hexpack>::FAMILY;

struct Hexpack;

impl Family for Hexpack {
    const ABOUT: &'static About = &About {
        name: "hexpack",
        summary: "tap-to-leave hex boards that turn",
        depth_unit: ["turn", "turns"],
        starter: include_str!("starter.toml"),
        metrics: metrics::ALL,
        max_states: 20_000,
        solve_states: 1_000_000,
        max_similarity: 700,
    };

    type Settings = Settings;

    fn settle(brief: &mut Brief<Settings>) -> Vec<Defect> {
        settings::settle(brief)
    }

    fn typical_effort(brief: &Brief<Settings>, goal: Goal) -> u64 {
        effort::typical(brief, goal)
    }

    fn search(quest: &mut Quest<'_, Self>) {
        climb::search(quest);
    }

    fn solve(puzzle: &Puzzle, options: &SolveOptions) -> Search<Vec<Move>> {
        let game = metrics::bot_moves(puzzle);
        let bot = Scorecard::of(puzzle, &game);
        let density = puzzle.grid().density(puzzle.pieces().len() as u64);
        let mut facts = vec![(metrics::DENSITY, density.into())];
        if bot.cleared {
            facts.push((metrics::BOT_TURNS, bot.turns.into()));
            facts.push((metrics::BLIND_STREAK, bot.blind_streak.into()));
            facts.push((metrics::RELEASE, bot.release.into()));
        }
        if options.quick && bot.cleared {
            return Search { verdict: Verdict::Solved(game), proven: false, facts };
        }
        let verdict = Self::finish(puzzle, &Self::start(puzzle), options.max_states);
        Search { proven: verdict != Verdict::Unknown, verdict, facts }
    }

    fn appraise(
        puzzle: &Puzzle,
        brief: &Brief<Settings>,
        meter: &mut Meter,
    ) -> Result<Appraisal<Vec<Move>>, Failure> {
        checks::appraise(puzzle, brief, meter)
    }

    fn sketch(puzzle: &Puzzle) -> Sketch {
        likeness::sketch(puzzle)
    }

    fn canonical(puzzle: &Puzzle, _max_states: u64) -> Vec<u8> {
        likeness::canonical(puzzle)
    }

    fn encode(puzzle: &Puzzle) -> String {
        puzzle.encode()
    }
}
