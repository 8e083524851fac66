//! A designer's sketch of a room, and whether a level keeps to it.

use levelmill_family::chapter::{
    Defect,
    template::{OPEN, WallSymmetry, dedented, template_defect},
};

use crate::{
    puzzle::{DIRECTIONS, Puzzle, usual_symbol},
    settings::{SIDES, Settings},
};

const WALL: char = '#';
/// A blank beyond the outer wall.
const OUTSIDE: char = '_';

type Place = (i32, i32);

/// A rectangle of the usual symbols, `?` and blanks outside. Only walls and those lie on its border.
#[derive(Clone, Debug)]
pub struct Template {
    rows: Vec<Vec<char>>,
}

pub fn is_floor(mark: char) -> bool {
    ![WALL, OUTSIDE, OPEN].contains(&mark)
}

pub fn is_goal(mark: char) -> bool {
    ".*+".contains(mark)
}

pub fn is_box(mark: char) -> bool {
    "$*".contains(mark)
}

pub fn is_player(mark: char) -> bool {
    "@+".contains(mark)
}

fn beside((x, y): Place) -> [Place; 4] {
    DIRECTIONS.map(|direction| (x + direction.offset().0, y + direction.offset().1))
}

/// Reads the template, and takes the board's size from it.
pub fn resolve(settings: &mut Settings) -> Result<(), Defect> {
    let Some(text) = settings.template.as_deref().map(dedented) else { return Ok(()) };
    let mut template = Template::read(&text)?;
    template.mark_outside()?;
    if let Some(symmetry) = settings.symmetry {
        template.complete(symmetry)?;
    }
    template.check_room()?;
    template.check_pieces()?;
    let (width, height) = template.size();
    settings.size = [width as u32, height as u32];
    (settings.template, settings.drawn) = (Some(text), Some(template));
    Ok(())
}

impl Template {
    fn read(text: &str) -> Result<Self, Defect> {
        let width = text.lines().map(|row| row.chars().count()).max().unwrap_or(0);
        let height = text.lines().count();
        if ![width, height].iter().all(|&side| SIDES.contains(side as u64)) {
            let fix = format!("keep each side within {SIDES}, with its outer wall");
            return Err(template_defect(format!("it is {width}×{height}"), fix));
        }
        let row = |(y, row): (usize, &str)| {
            let mark = |(x, mark)| {
                usual_symbol(mark).or((mark == OPEN).then_some(OPEN)).ok_or_else(|| {
                    let fix = "write `#` for a wall, `-` for floor, `.` for a goal, or `?`";
                    template_defect(format!("{mark:?} at ({x}, {y}) is no Sokoban symbol"), fix)
                })
            };
            row.chars().chain(std::iter::repeat(' ')).take(width).enumerate().map(mark).collect()
        };
        Ok(Self { rows: text.lines().enumerate().map(row).collect::<Result<_, _>>()? })
    }

    fn size(&self) -> Place {
        (self.rows[0].len() as i32, self.rows.len() as i32)
    }

    fn at(&self, (x, y): Place) -> char {
        let mark = self.rows.get(y as usize).and_then(|row| row.get(x as usize));
        mark.copied().unwrap_or(OUTSIDE)
    }

    fn set(&mut self, (x, y): Place, mark: char) {
        self.rows[y as usize][x as usize] = mark;
    }

    /// The cells with such a mark, row by row.
    pub fn places(&self, has: impl Fn(char) -> bool) -> Vec<Place> {
        let (width, height) = self.size();
        let all = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        all.filter(|&place| has(self.at(place))).collect()
    }

    pub fn count(&self, has: impl Fn(char) -> bool) -> u64 {
        self.places(has).len() as u64
    }

    /// What can be reached from some cells without crossing a wall.
    fn spread(&self, mut reached: Vec<Place>) -> Vec<Place> {
        let mut done = 0;
        while let Some(&place) = reached.get(done) {
            done += 1;
            for next in beside(place) {
                if ![WALL, OUTSIDE].contains(&self.at(next)) && !reached.contains(&next) {
                    reached.push(next);
                }
            }
        }
        reached
    }

    fn mark_outside(&mut self) -> Result<(), Defect> {
        let mut border = self.places(|mark| mark != WALL);
        border.retain(|&place| beside(place).iter().any(|&next| self.at(next) == OUTSIDE));
        // Nothing but a wall can close the room there.
        for place in border.extract_if(.., |place| self.at(*place) == OPEN).collect::<Vec<_>>() {
            self.set(place, WALL);
        }
        for gap in border {
            if self.at(gap) == OUTSIDE {
                continue;
            }
            let outside = self.spread(vec![gap]);
            if outside.iter().any(|&place| self.at(place) != ' ') {
                let cause =
                    format!("the room is open: the player can walk off the board at {gap:?}");
                return Err(template_defect(cause, "close it with `#`"));
            }
            outside.into_iter().for_each(|place| self.set(place, OUTSIDE));
        }
        Ok(())
    }

    /// Gives each drawn wall its twin.
    fn complete(&mut self, symmetry: WallSymmetry) -> Result<(), Defect> {
        for wall in self.places(|mark| [WALL, OUTSIDE].contains(&mark)) {
            let image = symmetry.image(wall, self.size());
            match self.at(image) {
                OPEN => self.set(image, WALL),
                mark if is_floor(mark) => return Err(WallSymmetry::clash(wall, image)),
                _ => {}
            }
        }
        Ok(())
    }

    /// All that is drawn has to lie in one room.
    fn check_room(&self) -> Result<(), Defect> {
        let floor = self.places(is_floor);
        let room = self.spread(Vec::from_iter(floor.first().copied()));
        let Some(apart) = floor.iter().find(|place| !room.contains(place)) else { return Ok(()) };
        let cause = format!("walls cut the floor at {apart:?} off from that at {:?}", floor[0]);
        Err(template_defect(cause, "join them with floor or `?`"))
    }

    fn check_pieces(&self) -> Result<(), Defect> {
        let may_be_floor = |place| self.at(place) == OPEN || is_floor(self.at(place));
        // A box comes to a goal from a cell beside it, with the player behind it.
        let can_be_filled = |(x, y): Place| {
            let has_run_up =
                |(dx, dy)| [1, 2].iter().all(|far| may_be_floor((x + far * dx, y + far * dy)));
            is_box(self.at((x, y))) || DIRECTIONS.iter().map(|it| it.offset()).any(has_run_up)
        };
        let can_move = |place| {
            let [left, up, right, down] = beside(place).map(may_be_floor);
            is_goal(self.at(place)) || (left && right) || (up && down)
        };
        let (cause, fix) = if let Some(second) = self.places(is_player).get(1) {
            (format!("there is a second player at {second:?}"), "take it out")
        } else if let Some(goal) = self.places(is_goal).into_iter().find(|&it| !can_be_filled(it)) {
            (
                format!("no box can be pushed onto the goal at {goal:?}"),
                "open two cells in a row beside it",
            )
        } else if let Some(stuck) = self.places(is_box).into_iter().find(|&it| !can_move(it)) {
            (format!("the box at {stuck:?} is in a corner, and can never move"), "move it")
        } else if self.count(|mark| mark == OPEN || is_goal(mark)) == 0 {
            ("it has no goal, and no `?` where one could go".into(), "draw one as `.`")
        } else {
            return Ok(());
        };
        Err(template_defect(cause, fix))
    }

    /// A cell where a level of the template's size differs from it.
    pub fn departure(&self, puzzle: &Puzzle) -> Option<Place> {
        let differs = |&(x, y): &Place| {
            let row = puzzle.rows()[y as usize].as_bytes();
            let (drawn, found) =
                (self.at((x, y)), row.get(x as usize).map_or(' ', |&it| it.into()));
            let is_in_room = puzzle.floor_at(x, y).is_some();
            !match drawn {
                WALL => found == WALL,
                OUTSIDE => found == ' ' && !is_in_room,
                OPEN => found == WALL || is_in_room,
                ' ' | '.' => is_in_room && is_goal(found) == is_goal(drawn),
                _ => is_in_room && found == drawn,
            }
        };
        self.places(|_| true).into_iter().find(differs)
    }

    /// Blanks what lies outside the template's wall, in rows that are solid there.
    pub fn cut_out(&self, rows: &mut [Vec<char>]) {
        for (x, y) in self.places(|mark| mark == OUTSIDE) {
            rows[y as usize][x as usize] = ' ';
        }
    }
}
