//! What polishing makes of rooms, judged from their text alone.

use std::collections::BTreeSet;

use levelmill_family::tagged;
use levelmill_testkit::{levels, percent};

use super::REGISTRY;
use crate::Sokoban;

type Place = (i32, i32);
const STEPS: [Place; 4] = [(1, 0), (-1, 0), (0, 1), (0, -1)];

struct Room(Vec<String>);

impl Room {
    fn places(&self, marks: &str) -> BTreeSet<Place> {
        let row = |(y, row): (i32, &String)| {
            Vec::from_iter(
                (0..).zip(row.chars()).filter(|it| marks.contains(it.1)).map(|it| (it.0, y)),
            )
        };
        (0..).zip(&self.0).flat_map(row).collect()
    }

    fn spread(&self, from: &str, through: &str) -> BTreeSet<Place> {
        let (open, mut reached) =
            (self.places(through), Vec::from_iter(self.places(from).first().copied()));
        let mut seen = BTreeSet::from_iter(reached.clone());
        while let Some((x, y)) = reached.pop() {
            let beside = STEPS.iter().map(|(dx, dy)| (x + dx, y + dy));
            reached.extend(beside.filter(|it| open.contains(it) && seen.insert(*it)));
        }
        seen
    }

    fn is_shut_in(&self) -> bool {
        self.spread("@+", " .").len() == 1
    }

    fn has_one_first_push(&self) -> bool {
        let (boxes, free) = (self.places("$*"), self.places(" .@+"));
        let pushes = self.spread("@+", " .").into_iter().flat_map(|(x, y)| {
            STEPS.map(|(dx, dy)| {
                boxes.contains(&(x + dx, y + dy)) && free.contains(&(x + 2 * dx, y + 2 * dy))
            })
        });
        pushes.filter(|&is_legal| is_legal).count() == 1
    }

    fn has_a_stub(&self) -> bool {
        let walls = self.places("#");
        let walled = |(x, y): &Place| {
            STEPS.iter().filter(|(dx, dy)| walls.contains(&(x + dx, y + dy))).count()
        };
        self.places(" ").iter().any(|place| walled(place) == 3)
    }

    fn gathers_its_goals(&self) -> bool {
        self.spread(".*+", ".*+") == self.places(".*+")
    }
}

fn rooms(keys: &str) -> Vec<Room> {
    let rows = |json| tagged::from_json::<Sokoban>(json).unwrap().rows().to_vec();
    levels(REGISTRY, keys).iter().map(|level| Room(rows(&level.puzzle))).collect()
}

#[test]
fn a_default_room_gives_the_player_room_and_a_choice() {
    for keys in ["depth = [6, 15]", "depth = [16, 40]", "depth = [14, 35]; spare_floor = 2"] {
        let rooms = rooms(&format!("levels = 40; {keys}"));
        assert!(percent(&rooms, Room::is_shut_in) <= 10, "{keys}");
        assert!(percent(&rooms, Room::has_one_first_push) <= 25, "{keys}");
        assert!(percent(&rooms, Room::has_a_stub) <= 5, "{keys}");
        assert!((40..100).contains(&percent(&rooms, Room::gathers_its_goals)), "{keys}");
    }
}

#[test]
fn without_polishing_it_does_not() {
    let rooms = rooms("levels = 40; depth = [14, 35]; spare_floor = 2; polish = false");
    assert!(
        percent(&rooms, Room::is_shut_in) > 25 && percent(&rooms, Room::has_one_first_push) > 40
    );
    assert!(
        percent(&rooms, Room::has_a_stub) > 25 && percent(&rooms, Room::gathers_its_goals) < 40
    );
}
