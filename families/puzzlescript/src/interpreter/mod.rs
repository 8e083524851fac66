//! The plain engine, which goes cell by cell. It serves play, replay and the reference search, and
//! shares nothing with the core but the rules that it is given.

mod matching;
mod movement;

use std::sync::Arc;

use crate::language::{
    Board, Commands, Condition, Game, Group, MOST_PASSES, Motion, Object, Quantifier,
};

/// The cells that one key press may look at: about a second's work.
pub const MOST_WORK: u64 = 200_000_000;

/// How a key press ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Playing,
    Won,
    /// A rule cancelled the turn, or the player had to move and could not.
    Cancelled,
    /// `again` has come round to a board that it had before.
    Endless,
    /// It took more than [`MOST_WORK`], so its end is not known.
    TooLong,
}

/// Why a turn is taken.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Cause {
    Key(Motion),
    Again,
    LevelStart,
    Restart,
}

/// How one turn ends.
enum Sequel {
    Over(End),
    Again,
}

/// A level in play.
pub struct World<'a> {
    game: &'a Game,
    pub board: Board,
    /// What `restart` goes back to.
    pub checkpoint: Vec<Object>,
    /// The last that a rule showed.
    pub message: Option<Arc<str>>,
    pub work: u64,
    work_limit: u64,
    motions: Vec<Option<Motion>>,
    /// For each slot, the rigid group that set it in motion.
    rigid: Vec<u8>,
    commands: Commands,
    /// The objects, and the motions of each layer, that this turn has had. A rule that needs any
    /// other is not looked for.
    has_object: Vec<bool>,
    has_motion: Vec<[bool; 5]>,
}

impl<'a> World<'a> {
    pub fn new(game: &'a Game, board: Board) -> Self {
        Self {
            game,
            checkpoint: board.slots.clone(),
            message: None,
            work: 0,
            work_limit: 0,
            motions: vec![None; board.slots.len()],
            rigid: vec![0; board.slots.len()],
            commands: Commands::default(),
            has_object: vec![false; game.looks.len()],
            has_motion: vec![[false; 5]; board.layers],
            board,
        }
    }

    /// What happens before the first key.
    pub fn start(&mut self) -> End {
        if self.game.prelude.runs_rules_on_start {
            self.play(Cause::LevelStart)
        } else {
            End::Playing
        }
    }

    pub fn press(&mut self, key: Motion) -> End {
        self.play(Cause::Key(key))
    }

    /// The player's own restart, which no solution needs.
    #[cfg(test)]
    pub fn restart(&mut self) -> End {
        self.board.slots.clone_from(&self.checkpoint);
        if self.game.prelude.runs_rules_on_start { self.play(Cause::Restart) } else { End::Playing }
    }

    /// A turn, and all that `again` adds to it.
    fn play(&mut self, mut cause: Cause) -> End {
        (self.message, self.work_limit) = (None, self.work + MOST_WORK);
        // Compared with a board that is taken anew at each power of two, any cycle shows.
        let mut earlier = None;
        for turns in 1u64.. {
            match self.turn(cause) {
                _ if self.is_spent() => break,
                Sequel::Over(End::Cancelled) if cause == Cause::Again => return End::Playing,
                Sequel::Over(end) => return end,
                Sequel::Again => cause = Cause::Again,
            }
            let now = Some((self.board.slots.clone(), self.checkpoint.clone()));
            if now == earlier {
                return End::Endless;
            } else if turns.is_power_of_two() {
                earlier = now;
            }
        }
        End::TooLong
    }

    fn is_spent(&self) -> bool {
        self.work > self.work_limit
    }

    fn turn(&mut self, cause: Cause) -> Sequel {
        let (game, before) = (self.game, self.board.slots.clone());
        let (key, players) = match cause {
            Cause::Key(key) => (Some(key), Vec::from_iter(self.board.players(game))),
            _ => (None, Vec::new()),
        };
        let (mut banned, message) = (Vec::new(), self.message.clone());
        loop {
            self.begin(&before, &players, key);
            self.message.clone_from(&message);
            self.run(&game.early, &banned);
            self.make_moves();
            let failed = Vec::from_iter(self.failed_groups().filter(|it| !banned.contains(it)));
            if failed.is_empty() {
                break;
            }
            banned.extend(failed);
        }
        self.motions.fill(None);
        self.run(&game.late, &[]);

        let is_there = |&cell: &usize| game.player.objects.iter().any(|&it| self.holds(cell, it));
        let is_stuck =
            game.prelude.requires_movement && !players.is_empty() && players.iter().all(is_there);
        if is_stuck || self.commands.has(Commands::CANCEL) {
            self.board.slots = before;
            self.message = self.message.take().filter(|_| !is_stuck);
            return Sequel::Over(End::Cancelled);
        }
        self.conclude(cause, &before)
    }

    fn begin(&mut self, before: &[Object], players: &[usize], key: Option<Motion>) {
        self.work += before.len() as u64;
        self.board.slots.copy_from_slice(before);
        self.commands = Commands::default();
        self.motions.fill(None);
        self.rigid.fill(0);
        self.has_motion.fill([false; 5]);
        self.has_object.fill(false);
        for &object in before {
            self.has_object.get_mut(usize::from(object)).into_iter().for_each(|has| *has = true);
        }
        for &cell in players {
            for &object in &self.game.player.objects {
                if self.holds(cell, object) {
                    self.steer(cell, self.game.layer(object), key);
                }
            }
        }
    }

    /// Carries out the turn's commands, and looks for a win.
    fn conclude(&mut self, cause: Cause, before: &[Object]) -> Sequel {
        let mut commands = self.commands;
        let mut goes_on = false;
        if commands.has(Commands::RESTART) {
            commands = Commands::RESTART;
            if cause != Cause::Restart {
                self.board.slots.clone_from(&self.checkpoint);
                goes_on = self.game.prelude.runs_rules_on_start
                    && matches!(self.turn(Cause::Restart), Sequel::Again);
            }
        }
        let has_changed = self.board.slots != before;
        let is_won = commands.has(Commands::WIN) || self.meets_conditions();
        let may_win = match cause {
            Cause::Key(_) => true,
            Cause::Again => {
                has_changed || commands.has(Commands::WIN) || commands.has(Commands::RESTART)
            }
            Cause::LevelStart | Cause::Restart => false,
        };
        if is_won && may_win {
            return Sequel::Over(End::Won);
        }
        if commands.has(Commands::CHECKPOINT) {
            self.checkpoint.clone_from(&self.board.slots);
        }
        if goes_on || (has_changed && commands.has(Commands::AGAIN)) {
            Sequel::Again
        } else {
            Sequel::Over(End::Playing)
        }
    }

    fn meets_conditions(&self) -> bool {
        let game = self.game;
        let is_met = |condition: &Condition| {
            let mut subjects =
                self.board.cells().filter(|cell| condition.subject.takes(game, cell));
            match condition.quantifier {
                Quantifier::No => !subjects.any(|cell| condition.is_on(game, cell)),
                Quantifier::Some => subjects.any(|cell| condition.is_on(game, cell)),
                Quantifier::All => subjects.all(|cell| condition.is_on(game, cell)),
            }
        };
        !game.conditions.is_empty() && game.conditions.iter().all(is_met)
    }

    fn run(&mut self, groups: &[Group], banned: &[u8]) {
        let (mut at, mut has_changed, mut loops) = (0, false, 0);
        while let Some(group) = groups.get(at).filter(|_| loops <= MOST_PASSES) {
            has_changed |= !banned.contains(&group.rigid) && self.run_group(group);
            at += 1;
            if let Some(first) = group.loops_to.filter(|_| has_changed) {
                (at, has_changed, loops) = (first, false, loops + 1);
            }
        }
    }

    fn run_group(&mut self, group: &Group) -> bool {
        let pass = |_: &u32| {
            group.rules.iter().fold(false, |changed, rule| self.apply(rule, group.rigid) | changed)
        };
        (0..MOST_PASSES).take_while(pass).count() > 0
    }

    fn slot(&self, cell: usize, layer: usize) -> usize {
        cell * self.board.layers + layer
    }

    fn holds(&self, cell: usize, object: Object) -> bool {
        self.board.slots[self.slot(cell, self.game.layer(object))] == object
    }

    fn steer(&mut self, cell: usize, layer: usize, motion: Option<Motion>) {
        let slot = self.slot(cell, layer);
        self.motions[slot] = motion;
        motion.into_iter().for_each(|motion| self.has_motion[layer][motion as usize] = true);
    }
}
