//! BurrTools' files: gzipped XML with loose shapes, and problems that say what to build of them.

use std::{cell::OnceCell, io::Write};

use flate2::{Compression, write::GzEncoder};
use levelmill_family::Reading;
use levelmill_kit::{limits, verdict::Verdict, xml::Xml};
use roxmltree::Node;

use crate::{
    assemblies::{Container, Limit},
    core::Solver,
    puzzle::{MOST_PIECES, Puzzle},
    space::{self, Point, size_text},
    voxels::{self, MOST_SIDE, Voxels},
};

const MOST_PROBLEMS: usize = 100;
const MOST_ASSEMBLIES: usize = 1_000;
/// For assembling all problems of one file, and sorting out what comes apart.
const FILE_TICKS: u64 = 1_000_000_000;
/// An assembly that needs more to be solved is passed on to the caller's own search.
const SORTING_STATES: u64 = 20_000;
const LONGEST_GRID_SIDE: i32 = 256;

pub(super) fn is_xml(text: &str) -> bool {
    text.trim_start().starts_with('<')
}

/// Each piece is drawn in its place in the box, which is how `read` gets the same puzzle back.
pub(super) fn write(puzzle: &Puzzle) -> Vec<u8> {
    let [x, y, z] = puzzle.size();
    let shape = |name: &str, voxels: &Voxels| {
        let mark = |point| if voxels.contains(point) { '#' } else { '_' };
        let marks: String = space::points(puzzle.size()).map(mark).collect();
        format!(
            "    <voxel x=\"{x}\" y=\"{y}\" z=\"{z}\" name=\"{name}\" type=\"0\">{marks}</voxel>\n"
        )
    };
    let (mut shapes, mut uses) = (String::new(), String::new());
    for (id, piece) in puzzle.pieces().iter().enumerate() {
        shapes += &shape(&format!("Piece {}", id + 1), piece);
        uses += &format!("        <shape id=\"{id}\" count=\"1\"/>\n");
    }
    shapes += &shape("Assembled", &puzzle.shape());
    let result = puzzle.pieces().len();
    let xml = format!(
        r#"<?xml version="1.0"?>
<puzzle version="2">
  <gridType type="0"/>
  <colors/>
  <shapes>
{shapes}  </shapes>
  <problems>
    <problem state="0">
      <shapes>
{uses}      </shapes>
      <result id="{result}"/>
      <bitmap/>
    </problem>
  </problems>
  <comment/>
</puzzle>
"#
    );
    let mut packer = GzEncoder::new(Vec::new(), Compression::default());
    packer.write_all(xml.as_bytes()).and_then(|()| packer.finish()).expect("memory takes any bytes")
}

pub(super) fn read(text: &str) -> Vec<Reading<Puzzle>> {
    let reading = |name: String, line, puzzle| Reading { name, line, puzzle, labels: Vec::new() };
    let broken = |line, cause| vec![reading("1".into(), line, Err(cause))];
    let xml = match Xml::parse(text) {
        Ok(xml) => xml,
        Err((line, cause)) => return broken(line, cause),
    };
    let root = xml.root();
    if children(root, "gridType").any(|grid| grid.attribute("type") != Some("0")) {
        return broken(
            1,
            "its grid is not BurrTools' grid of cubes, the only one supported".into(),
        );
    }
    let shapes: Vec<_> =
        listed(root, "shapes", "voxel").map(|node| (node, OnceCell::new())).collect();
    let problems: Vec<_> = listed(root, "problems", "problem").collect();
    if !(1..=MOST_PROBLEMS).contains(&problems.len()) {
        let found = problems.len();
        return broken(
            1,
            format!("it has {found} BurrTools problems; 1 to {MOST_PROBLEMS} can be read"),
        );
    }
    let (mut readings, mut ticks_left) = (Vec::new(), FILE_TICKS);
    for (number, problem) in (1..).zip(problems) {
        let name = problem.attribute("name").filter(|name| !name.trim().is_empty());
        // Each of its assemblies gets a copy.
        let shortened = |name: &str| name.chars().take(limits::NAME_CHARS).collect();
        let name = name.map_or_else(|| format!("{number}"), shortened);
        let line = xml.line_of(problem);
        match assemblies(problem, &shapes, &mut ticks_left) {
            Err(cause) => readings.push(reading(name, line, Err(cause))),
            Ok(found) => {
                let alone = found.len() == 1;
                readings.extend((1..).zip(found).map(|(number, puzzle)| {
                    let name =
                        if alone { name.clone() } else { format!("{name}, assembly {number}") };
                    reading(name, line, Ok(puzzle))
                }));
            }
        }
    }
    readings
}

fn children<'a>(parent: Node<'a, 'a>, tag: &str) -> impl Iterator<Item = Node<'a, 'a>> {
    parent.children().filter(move |child| child.has_tag_name(tag))
}

fn listed<'a>(parent: Node<'a, 'a>, list: &str, tag: &str) -> impl Iterator<Item = Node<'a, 'a>> {
    children(parent, list).flat_map(move |list| children(list, tag))
}

fn number(node: Node, attribute: &str) -> Result<usize, String> {
    let value = node.attribute(attribute).and_then(|value| value.trim().parse().ok());
    value.ok_or_else(|| {
        format!("a <{}> has no whole number as `{attribute}`", node.tag_name().name())
    })
}

/// A shape, moved into the corner of the largest box.
#[derive(Clone)]
struct Shape {
    /// Where its low corner was in the file's grid.
    low: Point,
    container: Container,
    is_coloured: bool,
}

/// A `<voxel>` element, and its shape once it is read: it can be huge, and many problems name it.
type Listed<'a> = (Node<'a, 'a>, OnceCell<Result<Shape, String>>);

impl Shape {
    fn named_by(user: Node, shapes: &[Listed]) -> Result<Self, String> {
        let id = number(user, "id")?;
        let (node, shape) = shapes.get(id).ok_or_else(|| format!("no shape has the id {id}"))?;
        shape
            .get_or_init(|| Self::read(*node))
            .clone()
            .map_err(|cause| format!("shape S{}: {cause}", id + 1))
    }

    fn read(node: Node) -> Result<Self, String> {
        let side = |name| match i32::try_from(number(node, name)?) {
            Ok(side @ 1..=LONGEST_GRID_SIDE) => Ok(side),
            _ => Err(format!("its `{name}` is not within 1 to {LONGEST_GRID_SIDE}")),
        };
        let grid = [side("x")?, side("y")?, side("z")?];
        let text = node.text().unwrap_or_default();
        // A number after a voxel is its colour.
        let marks = || text.chars().filter(|mark| !mark.is_ascii_digit() && !mark.is_whitespace());
        if let Some(mark) = marks().find(|mark| !"#+_".contains(*mark)) {
            return Err(format!("{mark:?} is no voxel"));
        }
        if marks().count() != space::volume(grid) as usize {
            return Err(format!("{} voxels do not make {}", marks().count(), size_text(grid)));
        }
        let used = || space::points(grid).zip(marks()).filter(|(_, mark)| *mark != '_');
        let (low, size) = space::bounds(used().map(|(point, _)| point));
        if size.iter().any(|side| !(1..=MOST_SIDE).contains(side)) {
            return Err(format!("it is {}; each side is 1 to {MOST_SIDE} voxels", size_text(size)));
        }
        let marked = |wanted: &str| {
            used()
                .filter(|(_, mark)| wanted.contains(*mark))
                .map(|(at, _)| space::minus(at, low))
                .collect()
        };
        let container = Container { size, may: marked("#+"), must: marked("#") };
        Ok(Self { low, container, is_coloured: text.contains(|mark: char| mark.is_ascii_digit()) })
    }
}

fn pieces(problem: Node, shapes: &[Listed]) -> Result<Vec<Shape>, String> {
    let mut pieces = Vec::new();
    for user in listed(problem, "shapes", "shape") {
        let count = match (number(user, "min"), number(user, "max")) {
            (Ok(min), Ok(max)) if min == max => min,
            (Ok(_), Ok(_)) => return Err("a piece has a range of counts; give it one count".into()),
            _ => number(user, "count")?,
        };
        if number(user, "group").is_ok_and(|group| group > 0) || children(user, "group").count() > 0
        {
            return Err("piece groups are not supported; here every piece has to come free".into());
        }
        if count > MOST_PIECES - pieces.len() {
            return Err(format!("it has more than {MOST_PIECES} pieces"));
        }
        if count > 0 {
            let shape = Shape::named_by(user, shapes)?;
            let Container { may, must, .. } = shape.container;
            if may != must || !may.links(may) {
                let name = number(user, "id")? + 1;
                return Err(format!(
                    "shape S{name} is no piece: it has variable or unjoined voxels"
                ));
            }
            pieces.extend(vec![shape; count]);
        }
    }
    if pieces.len() < 2 {
        return Err(format!("a puzzle has 2 to {MOST_PIECES} pieces, not {}", pieces.len()));
    }
    Ok(pieces)
}

/// The puzzle that the pieces make where they are drawn, if that is the result.
fn as_drawn(pieces: &[Shape], result: &Shape) -> Option<Puzzle> {
    let Container { size, may, must } = result.container;
    let in_place = |piece: &Shape| {
        let shift = space::minus(piece.low, result.low);
        let is_inside =
            piece.container.may.points().all(|point| may.contains(space::plus(point, shift)));
        is_inside.then(|| piece.container.may.shifted(shift))
    };
    let placed: Vec<_> = pieces.iter().map(in_place).collect::<Option<_>>()?;
    let all = voxels::union(&placed);
    let fits = all.len() == placed.iter().map(Voxels::len).sum::<u32>() && (must - all).is_empty();
    fits.then(|| Puzzle::of(size, placed))
}

/// The assemblies that come apart, or if none does, the first.
fn assemblies(
    problem: Node,
    shapes: &[Listed],
    ticks_left: &mut u64,
) -> Result<Vec<Puzzle>, String> {
    let result = children(problem, "result").next().ok_or("the problem has no result shape")?;
    let (result, pieces) = (Shape::named_by(result, shapes)?, pieces(problem, shapes)?);
    if let Some(puzzle) = as_drawn(&pieces, &result) {
        return Ok(vec![puzzle]);
    }
    if result.is_coloured && pieces.iter().any(|piece| piece.is_coloured) {
        return Err("colour constraints are not supported; take the colours off the result".into());
    }
    let too_many = "its pieces have too many ways to try; draw each one in its place in the result";
    let loose: Vec<_> = pieces.iter().map(|piece| piece.container.may).collect();
    let all = result
        .container
        .assemble(&loose, Limit { assemblies: MOST_ASSEMBLIES, ticks: *ticks_left });
    *ticks_left = ticks_left.saturating_sub(all.ticks);
    if !all.complete {
        return Err(too_many.into());
    }
    let first =
        all.found.first().ok_or("its pieces do not go together in the result shape")?.clone();
    let (mut solver, mut open) = (Solver::new(), Vec::new());
    for puzzle in all.found {
        solver.contacts.load(puzzle.pieces());
        let (_, verdict) = solver.solve(puzzle.everything(), SORTING_STATES);
        *ticks_left = ticks_left.checked_sub(solver.take_ticks()).ok_or(too_many)?;
        if verdict != Verdict::Unsolvable {
            open.push(puzzle);
        }
    }
    Ok(if open.is_empty() { vec![first] } else { open })
}
