//! Taking a design apart. A group can slide if it holds all that its pieces push against, so groups
//! are grown from single pieces and never tried one by one.

use levelmill_kit::{bits::ones, graph::StateTable, verdict::Verdict, watch};
use rustc_hash::FxHashMap;

use super::Design;
use crate::{
    moves::Move,
    space::{self, Direction, Point},
};

/// In place of the room between two pieces that never meet.
const ENDLESS: i32 = i32::MAX;
/// The slides that a search may try for each state that it may have.
const SLIDES_A_STATE: u64 = 200;

/// The offset of each piece of a part from its first.
type Places = Box<[[i16; 3]]>;

/// Some of a part's pieces, as bits, going up an axis. Without a distance they leave.
#[derive(Clone, Copy)]
struct Slide {
    group: u64,
    axis: usize,
    distance: Option<u8>,
}

pub struct Disassembler<'a> {
    design: &'a Design,
    /// For each piece and axis, its voxels in each line along that axis, as bits.
    lanes: Vec<[FxHashMap<[i32; 2], u64>; 3]>,
    /// For two pieces and the second's offset: on each axis, how far each can go up it.
    rooms: FxHashMap<(u8, u8, [i16; 3]), [[i32; 2]; 3]>,
    pub ticks: u64,
}

fn lane(at: Point, axis: usize) -> [i32; 2] {
    [at[(axis + 1) % 3], at[(axis + 2) % 3]]
}

impl<'a> Disassembler<'a> {
    pub fn new(design: &'a Design) -> Self {
        let lanes = |voxels: &[Point]| {
            [0, 1, 2].map(|axis| {
                let mut lanes = FxHashMap::default();
                voxels
                    .iter()
                    .for_each(|&at| *lanes.entry(lane(at, axis)).or_insert(0) |= 1 << at[axis]);
                lanes
            })
        };
        let ticks = design.pieces.iter().map(|piece| 10 * piece.voxels.len() as u64).sum();
        let lanes = design.pieces.iter().map(|piece| lanes(&piece.voxels)).collect();
        Self { design, lanes, rooms: FxHashMap::default(), ticks }
    }

    /// The same witness as the core's, where both can be asked.
    pub fn solve(&mut self, max_states: u64) -> Verdict<Vec<Move>> {
        let (pieces, mut witness) = (self.design.pieces.len(), Vec::new());
        let mut parts = vec![(Vec::from_iter(0..pieces), Places::from(vec![[0; 3]; pieces]))];
        while let Some((part, mut places)) = parts.pop() {
            let shared = part.iter().fold(!0, |shared, &it| shared & self.design.pieces[it].groups);
            if part.len() == 1 || shared != 0 {
                continue;
            }
            let slides = match self.separate(&part, places.clone(), max_states) {
                Verdict::Solved(slides) => slides,
                failed => return failed.map(|_| Vec::new()),
            };
            let (all, mut handled) = (u64::MAX >> (64 - part.len()), 0);
            for Slide { group, axis, distance } in slides {
                // A player moves the side with fewer pieces, or else the one without the first.
                let is_rising =
                    (group.count_ones(), group & 1) < ((all ^ group).count_ones(), !group & 1);
                handled = if is_rising { group } else { all ^ group };
                let pieces = ones(handled).map(|at| part[at as usize] as u8 + 1).collect();
                witness.push(Move {
                    pieces,
                    direction: Direction::along(axis, is_rising),
                    distance,
                });
                places = slid(&places, group, axis, distance.unwrap_or(0));
            }
            for side in [all ^ handled, handled] {
                let (part, places): (Vec<_>, Vec<_>) =
                    ones(side).map(|at| (part[at as usize], places[at as usize])).unzip();
                parts.push((part, slid(&places, 0, 0, 0)));
            }
        }
        Verdict::Solved(witness)
    }

    fn separate(&mut self, part: &[usize], start: Places, max_states: u64) -> Verdict<Vec<Slide>> {
        let (mut seen, mut ways) = (StateTable::watched(), vec![None]);
        let mut slides_left = max_states.saturating_mul(SLIDES_A_STATE) as usize;
        seen.insert(start);
        for from in 0.. {
            if from == seen.len() {
                return Verdict::Unsolvable;
            }
            watch::pulse();
            let places: Places = seen[from].clone();
            let rooms = self.rooms_in(part, &places);
            let all = u64::MAX >> (64 - part.len());
            let exit = |axis: usize| {
                let free =
                    closures(&rooms[axis], ENDLESS).into_iter().filter(|&group| group != all);
                free.min().map(|group| Slide { group, axis, distance: None })
            };
            if let Some(last) = (0..3).find_map(exit) {
                let back = std::iter::successors(Some((from, last)), |&(at, _)| ways[at]);
                let mut slides = Vec::from_iter(back.map(|(_, slide)| slide));
                slides.reverse();
                return Verdict::Solved(slides);
            }
            for (axis, rooms) in rooms.iter().enumerate() {
                let Some(groups) = free_groups(&closures(rooms, 1), slides_left) else {
                    return Verdict::Unknown;
                };
                for group in groups.into_iter().filter(|&group| group != 0 && group != all) {
                    let to_rest = |at: u32| {
                        ones(all ^ group).map(move |other| rooms[at as usize][other as usize])
                    };
                    let room = ones(group).flat_map(to_rest).min().unwrap_or(0);
                    for distance in 1..=room.min(u8::MAX.into()) as u8 {
                        (slides_left, self.ticks) =
                            (slides_left.saturating_sub(1), self.ticks + 20);
                        if seen.insert(slid(&places, group, axis, distance)).1 {
                            ways.push(Some((
                                from,
                                Slide { group, axis, distance: Some(distance) },
                            )));
                        }
                    }
                    if seen.len() as u64 > max_states || room > u8::MAX.into() {
                        return Verdict::Unknown;
                    }
                }
            }
        }
        Verdict::Unknown
    }

    /// For each axis, how far each piece can go up it before it meets each other one.
    fn rooms_in(&mut self, part: &[usize], places: &Places) -> [Vec<Vec<i32>>; 3] {
        let mut all = [(); 3].map(|()| vec![vec![ENDLESS; part.len()]; part.len()]);
        self.ticks += 30 + 3 * (part.len() as u64).pow(2);
        for (first, second) in (1..part.len()).flat_map(|b| (0..b).map(move |a| (a, b))) {
            let offset = std::array::from_fn(|axis| places[second][axis] - places[first][axis]);
            let rooms = *self
                .rooms
                .entry((part[first] as u8, part[second] as u8, offset))
                .or_insert_with(|| {
                    let [own, other] = [first, second].map(|at| &self.lanes[part[at]]);
                    self.ticks += own.iter().map(|lanes| lanes.len() as u64).sum::<u64>();
                    [0, 1, 2]
                        .map(|axis| room(&own[axis], &other[axis], offset.map(i32::from), axis))
                });
            for (axis, [own, other]) in rooms.into_iter().enumerate() {
                (all[axis][first][second], all[axis][second][first]) = (own, other);
            }
        }
        all
    }
}

/// How far each of two pieces can go up an axis before it meets the other.
fn room(
    own: &FxHashMap<[i32; 2], u64>,
    other: &FxHashMap<[i32; 2], u64>,
    offset: Point,
    axis: usize,
) -> [i32; 2] {
    let ([across, down], mut rooms) = (lane(offset, axis), [ENDLESS; 2]);
    for (&[u, v], &voxels) in own {
        let Some(&theirs) = other.get(&[u - across, v - down]) else { continue };
        for apart in
            ones(voxels).flat_map(|a| ones(theirs).map(move |b| b as i32 + offset[axis] - a as i32))
        {
            let room = &mut rooms[usize::from(apart < 0)];
            *room = (*room).min(apart.abs() - 1);
        }
    }
    rooms
}

/// For each piece, all that have to go with it if it is to go this far.
fn closures(rooms: &[Vec<i32>], far: i32) -> Vec<u64> {
    let pushed = |(own, rooms): (usize, &Vec<i32>)| {
        rooms
            .iter()
            .enumerate()
            .fold(1 << own, |all, (other, &room)| all | u64::from(room < far) << other)
    };
    let mut groups = Vec::from_iter(rooms.iter().enumerate().map(pushed));
    for via in 0..groups.len() {
        let further = groups[via];
        groups
            .iter_mut()
            .filter(|group| **group >> via & 1 == 1)
            .for_each(|group| *group |= further);
    }
    groups
}

/// Every union of closures in rising order, unless there are more than `most`.
fn free_groups(closures: &[u64], most: usize) -> Option<Vec<u64>> {
    let mut groups = vec![0];
    for &closure in closures {
        groups.extend(
            groups.clone().into_iter().filter(|it| it & closure != closure).map(|it| it | closure),
        );
        groups.sort_unstable();
        groups.dedup();
        watch::pulse();
        if groups.len() > most.min(1 << 22) {
            return None;
        }
    }
    Some(groups)
}

/// The places after a slide, with the first piece brought back to 0.
fn slid(places: &[[i16; 3]], group: u64, axis: usize, distance: u8) -> Places {
    let moved = |piece: usize| {
        let shift =
            Direction::along(axis, true).times((group >> piece & 1) as i32 * i32::from(distance));
        space::plus(places[piece].map(i32::from), shift)
    };
    (0..places.len())
        .map(|piece| space::minus(moved(piece), moved(0)).map(|it| it as i16))
        .collect()
}
