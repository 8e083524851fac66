//! One level in play: its history, streak, hints and playback, for any family.

use levelmill_campaign::{Level, Stars};
use levelmill_family::{Family, Highlight, Input, Play, Refusal, Step, replay};
use levelmill_kit::json::Json;

use crate::{
    Action, AnySession, GameView, Hint, Intro, LegalMove, Outlook, Refused, Spot, guide::Guide,
};

/// The words that this many clean moves in a row earn.
const PRAISE: [(u32, &str); 4] = [(3, "Neat"), (5, "Clean"), (8, "Masterful"), (12, "Flawless")];
/// Of one action's moves only this many, the last, are worth a search each.
const MOST_JUDGED: usize = 16;
const MOST_TURNS: usize = 100_000;

pub(crate) struct Session<F: Play> {
    puzzle: F::Puzzle,
    witness: Vec<F::Move>,
    stars: Stars,
    guide: Guide<F>,
    now: Turn<F>,
    /// What undo goes back through.
    past: Vec<Turn<F>>,
    hints: u32,
    /// The key press that made the present turn, which the next may lengthen.
    pressed: Option<F::Move>,
    news: News<F>,
}

/// The game after a move that counts, or after the free moves that end an action.
struct Turn<F: Play> {
    state: F::State,
    moves: u32,
    streak: u32,
    outlook: Outlook,
    last: Option<String>,
    step: Option<usize>,
    /// Whether playback made any of the moves so far.
    was_shown: bool,
}

/// What came of the last action.
struct News<F: Play> {
    praise: Option<&'static str>,
    events: Vec<String>,
    made: Vec<F::Move>,
    lengthens: bool,
    refused: Option<F::Move>,
    hint: Option<(Vec<F::Move>, Hint)>,
    /// The point that a tap selected, for the next tap to go on from.
    selected: Option<[f64; 2]>,
}

impl<F: Play> News<F> {
    const NONE: Self = Self {
        praise: None,
        events: Vec::new(),
        made: Vec::new(),
        lengthens: false,
        refused: None,
        hint: None,
        selected: None,
    };
}

impl<F: Family + Play> Session<F> {
    pub fn new(puzzle: F::Puzzle, level: &Level, max_states: u64) -> Result<Self, String> {
        let unreadable = |cause| format!("its solution cannot be read: {cause}");
        let mut witness = Vec::new();
        if let Some(solution) = level.solution.parse::<Option<_>>().map_err(unreadable)? {
            replay::<F>(&puzzle, &solution)
                .map_err(|broken| format!("its solution fails at {broken}"))?;
            witness = F::moves_of(&solution);
        }
        let mut guide = Guide::new(&puzzle, &witness, level, max_states);
        let state = F::start(&puzzle);
        let outlook = guide.judge(&puzzle, &state);
        let (last, step) = (None, Some(0));
        Ok(Self {
            now: Turn { state, moves: 0, streak: 0, outlook, last, step, was_shown: false },
            puzzle,
            witness,
            stars: level.stars,
            guide,
            past: Vec::new(),
            hints: 0,
            pressed: None,
            news: News::NONE,
        })
    }

    /// Makes moves in turn, until one is refused or the level is solved.
    fn play(&mut self, moves: &[F::Move]) -> Result<(), String> {
        if self.past.len() + moves.len() > MOST_TURNS {
            return Err(format!("a game holds at most {MOST_TURNS} moves; undo or restart"));
        }
        let mut steps: Vec<(Step<F::State>, String)> = Vec::new();
        for chosen in moves {
            let state = steps.last().map_or(&self.now.state, |(step, _)| &step.state);
            if F::is_solved(&self.puzzle, state) {
                break;
            }
            match F::apply(&self.puzzle, state, chosen) {
                Ok(step) => steps.push((step, F::describe(&self.puzzle, state, chosen))),
                Err(_) => {
                    self.news.refused = Some(chosen.clone());
                    break;
                }
            }
        }
        self.news.made = moves[..steps.len()].to_vec();
        let mut turns_left = steps.iter().filter(|(step, _)| step.cost > 0).count();
        let mut steps = steps.into_iter().peekable();
        while let Some((mut step, last)) = steps.next() {
            self.news.events.append(&mut step.events);
            if step.cost > 0 || steps.peek().is_none() {
                self.advance(step, last, turns_left <= MOST_JUDGED);
                turns_left = turns_left.saturating_sub(1);
            }
        }
        Ok(())
    }

    fn advance(
        &mut self,
        Step { state, cost, .. }: Step<F::State>,
        last: String,
        may_search: bool,
    ) {
        let outlook = match self.guide.recall(&self.puzzle, &state) {
            Some(known) => known,
            None if self.now.outlook == Outlook::Lost => Outlook::Lost,
            None if may_search => self.guide.judge(&self.puzzle, &state),
            None => Outlook::Unknown,
        };
        let distances = self.now.outlook.distance().zip(outlook.distance());
        let is_clean = distances.is_some_and(|(before, after)| after + cost == before);
        let streak = if is_clean { self.now.streak + cost } else { 0 };
        let earned = PRAISE.iter().find(|&&(length, _)| length == streak && cost > 0);
        self.news.praise = earned.map(|&(_, word)| word).or(self.news.praise.filter(|_| is_clean));
        let (moves, was_shown) = (self.now.moves + cost, self.now.was_shown);
        let turn = Turn { state, moves, streak, outlook, last: Some(last), step: None, was_shown };
        self.past.push(std::mem::replace(&mut self.now, turn));
    }

    /// Two presses that carry one slide on are one move, so that keys can earn three stars too.
    fn press(&mut self, pressed: Option<F::Move>, chosen: &F::Move) -> Result<(), String> {
        let is_legal = self.now.outlook != Outlook::Solved
            && F::apply(&self.puzzle, &self.now.state, chosen).is_ok();
        let before = self.past.last().filter(|_| is_legal).map(|turn| &turn.state);
        let merged = before
            .zip(pressed.as_ref())
            .and_then(|(at, first)| F::merge(&self.puzzle, at, first, chosen));
        if merged.is_some() {
            self.undo();
            self.news.lengthens = true;
        }
        let chosen = merged.unwrap_or_else(|| chosen.clone());
        self.play(std::slice::from_ref(&chosen))?;
        self.pressed = if is_legal { Some(chosen) } else { pressed };
        Ok(())
    }

    fn interpret(&self, input: &Input, selected: Option<[f64; 2]>) -> Vec<F::Move> {
        let input = match (input, selected) {
            (&Input::Tap { piece, x, y }, Some(selected)) => {
                &Input::SecondTap { selected, piece, x, y }
            }
            _ => input,
        };
        F::interpret(&self.puzzle, &self.now.state, input)
    }

    fn undo(&mut self) {
        if let Some(turn) = self.past.pop() {
            self.now = turn;
        }
    }

    fn restart(&mut self) {
        self.past.truncate(1);
        self.undo();
    }

    fn hint(&mut self) {
        let path = self.guide.path(&self.puzzle, &self.now.state);
        self.now.outlook =
            self.guide.recall(&self.puzzle, &self.now.state).unwrap_or(self.now.outlook);
        let (mut state, mut moves) = (self.now.state.clone(), Vec::new());
        for chosen in &path {
            let Ok(step) = F::apply(&self.puzzle, &state, chosen) else { break };
            moves.push(F::describe(&self.puzzle, &state, chosen));
            // Past the goal nothing counts any more, and the rest would be the whole answer.
            if step.cost > 0 || F::is_goal(&self.puzzle, &state) {
                break;
            }
            state = step.state;
        }
        self.hints += u32::from(!moves.is_empty());
        self.news.hint = Some((path[..moves.len()].to_vec(), Hint { moves }));
    }

    fn seek(&mut self, step: usize) -> Result<(), String> {
        let step = step.min(self.witness.len());
        if self.now.step.is_none_or(|shown| shown > step) {
            self.restart();
        }
        for at in self.now.step.unwrap_or(0)..step {
            self.news = News::NONE;
            self.play(&[self.witness[at].clone()])?;
            (self.now.step, self.now.was_shown, self.now.streak) = (Some(at + 1), true, 0);
        }
        Ok(())
    }

    fn refusal(&self) -> Option<(&F::Move, F::Refusal)> {
        let chosen = self.news.refused.as_ref()?;
        Some((chosen, F::apply(&self.puzzle, &self.now.state, chosen).err()?))
    }

    fn show<T>(&self, draw: fn(&F::Puzzle, &F::State, Highlight<'_, F>) -> T) -> T {
        let refusal = self.refusal();
        let highlight = match (&refusal, &self.news.hint) {
            (Some((chosen, refusal)), _) => Highlight::Refused(*chosen, refusal),
            (_, Some((moves, _))) if !moves.is_empty() => Highlight::Hint(moves),
            _ => self.news.selected.map_or(Highlight::None, Highlight::Selected),
        };
        draw(&self.puzzle, &self.now.state, highlight)
    }
}

impl<F: Family + Play> AnySession for Session<F> {
    fn act(&mut self, action: &Action) -> Result<(), String> {
        let selected = std::mem::replace(&mut self.news, News::NONE).selected;
        let pressed = self.pressed.take();
        match action {
            Action::Gesture(input) => match (input, &*self.interpret(input, selected)) {
                (Input::Arrow { .. }, [chosen]) => self.press(pressed, chosen)?,
                (_, []) => {
                    self.pressed = pressed;
                    let point = F::select(&self.puzzle, &self.now.state, input);
                    self.news.selected = point.filter(|_| point != selected);
                }
                (_, moves) => self.play(moves)?,
            },
            // A board's own script sends its key presses as single moves.
            Action::Moves(moves) => match &*moves.parse::<Vec<F::Move>>()? {
                [chosen] => self.press(pressed, chosen)?,
                moves => self.play(moves)?,
            },
            Action::Play(moves) => self.play(&moves.parse::<Vec<F::Move>>()?)?,
            Action::Typed(line) => {
                self.play(&F::parse_moves(&self.puzzle, &self.now.state, line)?)?;
            }
            Action::Undo => self.undo(),
            Action::Restart => {
                self.restart();
                self.hints = 0;
            }
            Action::Hint => self.hint(),
            Action::Seek(step) => self.seek(*step)?,
        }
        Ok(())
    }

    fn view(&self) -> GameView {
        let Self { now, news, .. } = self;
        let is_won = now.outlook == Outlook::Solved && !now.was_shown;
        GameView {
            moves: now.moves,
            outlook: now.outlook,
            stars: is_won.then(|| self.stars.earned(now.moves)),
            hints: self.hints,
            streak: now.streak,
            praise: news.praise,
            events: news.events.clone(),
            refused: self.refusal().map(|(_, refusal)| Refused {
                caption: refusal.on_picture(),
                reason: refusal.reason(),
                sentence: refusal.to_string(),
            }),
            hint: news.hint.as_ref().map(|(_, hint)| hint.clone()),
            buttons: F::buttons(&self.puzzle, &now.state)
                .iter()
                .map(|chosen| F::describe(&self.puzzle, &now.state, chosen))
                .collect(),
            made: Json::of(&news.made),
            lengthens: news.lengthens,
            can_undo: !self.past.is_empty(),
            last: now.last.clone(),
            step: now.step,
            steps: self.witness.len(),
            spot: Spot::of(&F::normalise(&self.puzzle, &now.state)),
        }
    }

    fn intro(&self) -> Intro {
        Intro {
            family: F::ABOUT.name,
            units: F::ABOUT.depth_unit,
            stars: self.stars,
            how_to_play: F::HOW_TO_PLAY,
            mechanics: F::mechanics(&self.puzzle),
            controls: F::CONTROLS,
        }
    }

    fn legal_moves(&self) -> Vec<LegalMove> {
        let (puzzle, state) = (&self.puzzle, &self.now.state);
        let offered =
            if F::is_solved(puzzle, state) { Vec::new() } else { F::offered(puzzle, state) };
        let legal = offered.iter().filter(|chosen| F::apply(puzzle, state, chosen).is_ok());
        legal
            .map(|it| LegalMove { json: Json::of(it), text: F::describe(puzzle, state, it) })
            .collect()
    }

    fn picture(&self) -> String {
        self.show(F::draw)
    }

    fn scene(&self) -> serde_json::Value {
        self.show(F::scene)
    }

    fn text(&self) -> String {
        F::text(&self.puzzle, &self.now.state)
    }
}
