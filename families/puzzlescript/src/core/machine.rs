//! The turns of one level, on planes of `N` words.

use super::{
    bits::{Bits, Frame},
    program::{Group, OBJECT_BITS, Program, Selection, Summary, Turn},
};
use crate::language::{Board, Commands, MOST_PASSES, Motion, Quantifier};

/// The operations on planes that one key press may take: some milliseconds' work. The plain engine
/// is given fifty times as many looks at cells, so that it can follow whatever is found here.
pub const MOST_WORK: u64 = 4_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Changed,
    Won,
    /// Nothing changed, or the turn was cancelled.
    Nothing,
    Endless,
    TooLong,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Cause {
    Key(Motion),
    Again,
    LevelStart,
    Restart,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sequel {
    Rest,
    Again,
    Won,
}

pub struct Machine<const N: usize> {
    pub frame: Frame<N>,
    pub planes: Vec<[u64; N]>,
    /// The planes that vary, as the level is written.
    written: Vec<[u64; N]>,
    /// For each layer, the objects that never vary.
    pub(super) fixed: Vec<[u64; N]>,
    fixed_summary: Summary,
    /// That of the state which keys are pressed in.
    state_summary: Summary,
    pub(super) summary: Summary,
    /// The planes that may differ from that state.
    pub(super) altered: Summary,
    /// The badges of the late rules that are known to do nothing in it.
    idle: u64,
    pub(super) commands: Commands,
    /// For each layer of each cell, the rigid group that set it in motion.
    pub(super) rigid: Vec<u8>,
    /// The cells that have had a failed rigid move on a lower layer.
    pub(super) blamed: [u64; N],
    /// The rigid groups that have failed in this turn, as bits.
    pub(super) banned: u32,
    pub work: u64,
    /// No press goes on past this much work.
    pub work_limit: u64,
    pub(super) press_limit: u64,
    pub(super) matches: super::matches::Matches,
    /// Copies of the state that are not in use.
    spare: Vec<Vec<[u64; N]>>,
}

impl<const N: usize> Machine<N> {
    /// Work on wide planes counts for more.
    pub const WEIGHT: u64 = 1 + N as u64 / 4;

    pub fn new() -> Self {
        Self {
            frame: Frame::new(1, 1),
            planes: Vec::new(),
            written: Vec::new(),
            fixed: Vec::new(),
            fixed_summary: 0,
            state_summary: 0,
            summary: 0,
            altered: 0,
            idle: 0,
            commands: Commands::default(),
            rigid: Vec::new(),
            blamed: [0; N],
            banned: 0,
            work: 0,
            work_limit: u64::MAX,
            press_limit: 0,
            matches: Default::default(),
            spare: Vec::new(),
        }
    }

    /// The program has to know all the objects of the board.
    pub fn load(&mut self, program: &Program, board: &Board) {
        let layout = &program.layout;
        if (self.frame.width, self.frame.height) != (board.width, board.height) {
            self.frame = Frame::new(board.width, board.height);
        }
        self.planes.clear();
        self.planes.resize(layout.first_motion + 5 * program.layers, [0; N]);
        self.fixed.clear();
        self.fixed.resize(program.layers, [0; N]);
        self.rigid.resize(if program.is_rigid { board.slots.len() } else { 0 }, 0);
        for (cell, objects) in board.cells().enumerate() {
            for plane in objects.iter().filter_map(|&object| layout.plane(object)) {
                self.planes[plane as usize].flip(cell);
            }
        }
        self.fixed_summary = 0;
        for (plane, &layer) in layout.planes.iter().zip(&layout.layer_of) {
            let Some(plane) = plane.filter(|&it| it as usize >= layout.state) else { continue };
            let cells = self.planes[plane as usize];
            self.fixed[layer] = self.fixed[layer].or(cells);
            self.fixed_summary |= if cells.any() { layout.summary(plane) } else { 0 };
        }
        self.written.clear();
        self.written.extend_from_slice(&self.planes[..layout.varying]);
        self.planes.copy_within(..layout.state - layout.varying, layout.varying);
    }

    /// Puts the objects that vary as another board of the level has them, and their checkpoint.
    pub fn resume(&mut self, program: &Program, boards: [&Board; 2]) {
        let layout = &program.layout;
        let halves = self.planes[..layout.state].chunks_mut(layout.varying.max(1));
        for (planes, board) in halves.zip(boards) {
            planes.fill([0; N]);
            for (cell, objects) in board.cells().enumerate() {
                for plane in objects.iter().filter_map(|&object| layout.varying(object)) {
                    planes[plane as usize].flip(cell);
                }
            }
        }
    }

    pub fn start(&mut self, program: &Program) -> Outcome {
        if program.runs_rules_on_start {
            self.tick(program, Cause::LevelStart)
        } else {
            Outcome::Changed
        }
    }

    #[cfg(test)]
    pub fn restart(&mut self, program: &Program) -> Outcome {
        self.go_back(program);
        if program.runs_rules_on_start {
            self.tick(program, Cause::Restart)
        } else {
            Outcome::Changed
        }
    }

    fn tick(&mut self, program: &Program, cause: Cause) -> Outcome {
        self.press_limit = self.work_limit.min(self.work + MOST_WORK / Self::WEIGHT);
        let sequel = self.further_turn(program, cause);
        self.run_out(program, sequel)
    }

    /// Call it before the keys are pressed in a state.
    #[inline]
    pub fn enter(&mut self, state: &[[u64; N]]) {
        (self.state_summary, self.idle) = (self.summary_of(state), 0);
    }

    #[inline]
    fn summary_of(&self, state: &[[u64; N]]) -> Summary {
        let bit = |(plane, cells): (usize, &[u64; N])| {
            u64::from(cells.any()) << (plane as u32 % OBJECT_BITS)
        };
        state.iter().enumerate().map(bit).fold(self.fixed_summary, |all, bit| all | bit)
    }

    /// Leaves the next state in the first planes.
    #[inline]
    pub fn press(&mut self, program: &Program, state: &[[u64; N]], key: Motion) -> Outcome {
        self.press_limit = self.work_limit.min(self.work + MOST_WORK / Self::WEIGHT);
        let sequel = self.turn(program, state, self.state_summary, Cause::Key(key));
        match self.run_out(program, sequel) {
            Outcome::Changed if is_same(&self.planes, state) => Outcome::Nothing,
            outcome => outcome,
        }
    }

    #[inline]
    fn run_out(&mut self, program: &Program, mut sequel: Sequel) -> Outcome {
        if sequel == Sequel::Again {
            let (mut earlier, mut turns) = (self.copy(program), 1u64);
            sequel = loop {
                let sequel = self.further_turn(program, Cause::Again);
                if sequel != Sequel::Again || self.is_spent() || is_same(&self.planes, &earlier) {
                    break sequel;
                }
                turns += 1;
                if turns.is_power_of_two() {
                    earlier.copy_from_slice(&self.planes[..program.layout.state]);
                }
            };
            self.spare.push(earlier);
        }
        match sequel {
            _ if self.is_spent() => Outcome::TooLong,
            Sequel::Rest => Outcome::Changed,
            Sequel::Again => Outcome::Endless,
            Sequel::Won => Outcome::Won,
        }
    }

    #[inline]
    pub(super) fn is_spent(&self) -> bool {
        self.work > self.press_limit
    }

    fn copy(&mut self, program: &Program) -> Vec<[u64; N]> {
        let mut copy = self.spare.pop().unwrap_or_default();
        copy.clear();
        copy.extend_from_slice(&self.planes[..program.layout.state]);
        copy
    }

    /// A turn from the planes as they are.
    #[inline(never)]
    fn further_turn(&mut self, program: &Program, cause: Cause) -> Sequel {
        let before = self.copy(program);
        let sequel = self.turn(program, &before, self.summary_of(&before), cause);
        self.spare.push(before);
        sequel
    }

    #[inline]
    fn turn(
        &mut self,
        program: &Program,
        before: &[[u64; N]],
        summary: Summary,
        cause: Cause,
    ) -> Sequel {
        let turn = &program.turns[if let Cause::Key(key) = cause { key as usize } else { 5 }];
        self.banned = 0;
        self.altered = if matches!(cause, Cause::Key(_)) { 0 } else { Summary::MAX };
        let players = loop {
            let (players, banned) = (self.begin(program, turn, before, summary), self.banned);
            self.run(&turn.groups);
            self.make_moves(turn);
            if self.banned == banned {
                break players;
            }
        };
        self.run(&program.late);
        let is_stuck = program.requires_movement
            && players.any()
            && !players.without(self.union(&program.player.planes)).any();
        if is_stuck || self.commands.has(Commands::CANCEL) {
            self.restore(before);
            return Sequel::Rest;
        }
        if self.commands.0 == 0 && matches!(cause, Cause::Key(_)) {
            return if self.meets_conditions(program) { Sequel::Won } else { Sequel::Rest };
        }
        self.carry_out_commands(program, before, cause)
    }

    /// Returns the players that the key sets in motion.
    #[inline(always)]
    fn begin(
        &mut self,
        program: &Program,
        turn: &Turn,
        before: &[[u64; N]],
        summary: Summary,
    ) -> [u64; N] {
        self.restore(before);
        self.work += 20 + before.len() as u64;
        (self.summary, self.commands) = (summary, Commands::default());
        if program.is_rigid {
            self.rigid.fill(0);
            self.blamed = [0; N];
        }
        let able =
            if program.player.needs_all { self.select(&program.player) } else { self.frame.all };
        let mut players = [0; N];
        for &(object, motion) in &turn.steering {
            let cells = self.planes[object as usize].and(able);
            self.planes[motion as usize] = self.planes[motion as usize].or(cells);
            self.summary |= program.layout.summary(motion);
            players = players.or(cells);
        }
        players
    }

    #[inline(always)]
    fn restore(&mut self, state: &[[u64; N]]) {
        // The usual sizes are worth a copy without a call.
        match *state {
            [a, b] if N <= 2 => self.planes[..2].copy_from_slice(&[a, b]),
            [a, b, c] if N <= 2 => self.planes[..3].copy_from_slice(&[a, b, c]),
            _ => self.planes[..state.len()].copy_from_slice(state),
        }
    }

    fn go_back(&mut self, program: &Program) {
        let (varying, state) = (program.layout.varying, program.layout.state);
        if state > varying {
            self.planes.copy_within(varying..state, 0);
        } else {
            self.planes[..varying].copy_from_slice(&self.written);
        }
    }

    #[inline(never)]
    fn carry_out_commands(
        &mut self,
        program: &Program,
        before: &[[u64; N]],
        cause: Cause,
    ) -> Sequel {
        let (varying, state) = (program.layout.varying, program.layout.state);
        let restarts = self.commands.has(Commands::RESTART);
        let commands = if restarts { Commands::default() } else { self.commands };
        let mut sequel = Sequel::Rest;
        if restarts && cause != Cause::Restart {
            self.go_back(program);
            if program.runs_rules_on_start {
                sequel = self.further_turn(program, Cause::Restart);
            }
        }
        let has_changed = !is_same(&self.planes, &before[..varying]);
        let is_watched = matches!(cause, Cause::Key(_)) || has_changed || restarts;
        if matches!(cause, Cause::Key(_) | Cause::Again)
            && (commands.has(Commands::WIN) || (is_watched && self.meets_conditions(program)))
        {
            return Sequel::Won;
        }
        if commands.has(Commands::CHECKPOINT) {
            self.planes.copy_within(..state - varying, varying);
        }
        if has_changed && commands.has(Commands::AGAIN) { Sequel::Again } else { sequel }
    }

    #[inline(always)]
    fn meets_conditions(&self, program: &Program) -> bool {
        for (quantifier, subject, on) in &program.conditions {
            let (subject, on) = (self.select(subject), self.select(on));
            let is_met = match quantifier {
                Quantifier::No => !subject.and(on).any(),
                Quantifier::Some => subject.and(on).any(),
                Quantifier::All => !subject.without(on).any(),
            };
            if !is_met {
                return false;
            }
        }
        !program.conditions.is_empty()
    }

    #[inline(always)]
    pub(super) fn union(&self, planes: &[u32]) -> [u64; N] {
        planes.iter().fold([0; N], |all, &plane| all.or(self.planes[plane as usize]))
    }

    #[inline(always)]
    fn select(&self, Selection { planes, needs_all }: &Selection) -> [u64; N] {
        if *needs_all {
            return planes
                .iter()
                .fold(self.frame.all, |all, &it| all.and(self.planes[it as usize]));
        }
        self.union(planes)
    }

    #[inline(always)]
    fn run(&mut self, groups: &[Group]) {
        let (mut at, mut has_changed, mut loops) = (0, false, 0);
        while let Some(group) = groups.get(at) {
            has_changed |= self.banned >> group.rigid & 1 == 0 && self.run_group(group);
            at += 1;
            if let Some(first) = group.loops_to.filter(|_| has_changed) {
                (at, has_changed, loops) = (first, false, loops + 1);
                if loops > MOST_PASSES {
                    break;
                }
            }
        }
    }

    /// It ends as soon as every rule has been tried on the board as it is.
    #[inline(always)]
    fn run_group(&mut self, Group { rules, .. }: &Group) -> bool {
        let (mut has_changed, mut settled, mut at, mut passes) = (false, 0, 0, 0);
        while settled < rules.len() {
            let rule = &rules[at];
            self.work += 1;
            // Most keys leave most planes as they were, so one look at a late rule serves them all.
            let badge = if rule.touches & self.altered == 0 { rule.badge } else { 0 };
            if (rule.needs & !self.summary) | (badge & self.idle) == 0 && self.apply(rule) {
                self.altered |= rule.alters;
                (has_changed, settled) = (true, usize::from(rule.commutes));
                if self.is_spent() {
                    break;
                }
            } else {
                (settled, self.idle) = (settled + 1, self.idle | badge);
            }
            at += 1;
            if at == rules.len() {
                (at, passes) = (0, passes + 1);
                if passes == MOST_PASSES {
                    break;
                }
            }
        }
        has_changed && !self.is_spent()
    }

    /// Whether more has happened since a state than that the players went elsewhere, with whatever
    /// they carry.
    #[inline]
    pub fn has_news(&self, program: &Program, before: &[[u64; N]]) -> bool {
        let players = |planes: &[[u64; N]]| {
            program.player.planes.iter().fold([0; N], |all, &it| all.or(planes[it as usize]))
        };
        let (were, are) = (players(before), players(&self.planes));
        let is_news = |&plane: &u32| {
            let (was, is) = (before[plane as usize], self.planes[plane as usize]);
            let is_carried =
                || was.any() && is.any() && !was.without(were).or(is.without(are)).any();
            was.xor(is).any() && !is_carried()
        };
        program.others.iter().any(is_news) || were.count() != are.count()
    }
}

/// Whether some planes begin with those of a state.
#[inline(always)]
fn is_same<const N: usize>(planes: &[[u64; N]], state: &[[u64; N]]) -> bool {
    !planes.iter().zip(state).fold([0; N], |all, (now, was)| all.or(now.xor(*was))).any()
}
