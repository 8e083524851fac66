//! BurrTools' files: gzipped XML with loose shapes, and problems that say what to build of them.

use std::{cell::OnceCell, io::Write};

use flate2::{Compression, write::GzEncoder};
use levelmill_family::Reading;
use levelmill_kit::{limits, xml::Xml};
use roxmltree::Node;

use super::problem::{Listing, Task};
use crate::{
    design::{Kind, MOST_PIECES, MOST_SIDE, Problem, Voxel},
    puzzle::Puzzle,
    space::{self, Point, size_text},
    voxels::Voxels,
};

const MOST_PROBLEMS: usize = 100;
const MOST_KINDS: usize = 1_000;
/// For assembling all problems of one file, and sorting out what comes apart.
const FILE_TICKS: u64 = 2_000_000_000;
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
    let broken = |line, cause| vec![Reading::new("1".into(), line, Err(cause))];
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
        let name = problem.attribute("name").map(str::trim).filter(|name| !name.is_empty());
        // Each of its assemblies gets a copy.
        let shortened = |name: &str| name.chars().take(limits::NAME_CHARS).collect();
        let name = name.map_or_else(|| format!("{number}"), shortened);
        let line = xml.line_of(problem);
        match task(problem, &shapes).and_then(|task| Listing::of(&task, &mut ticks_left)) {
            Ok(listing) => readings.extend(listing.into_readings(&name, line)),
            Err(cause) => readings.push(Reading::new(name, line, Err(cause))),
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

struct Shape {
    /// As they lie in the shape's own grid.
    voxels: Vec<Voxel>,
    /// The point by which a saved solution places it.
    hotspot: Point,
}

/// A `<voxel>` element, and its shape once it is read: it can be huge, and many problems name it.
type Listed<'a> = (Node<'a, 'a>, OnceCell<Result<Shape, String>>);

impl Shape {
    fn named_by<'a>(user: Node, shapes: &'a [Listed]) -> Result<&'a Self, String> {
        let id = number(user, "id")?;
        let (node, shape) = shapes.get(id).ok_or_else(|| format!("no shape has the id {id}"))?;
        let shape = shape.get_or_init(|| Self::read(*node)).as_ref();
        shape.map_err(|cause| format!("shape S{}: {cause}", id + 1))
    }

    fn read(node: Node) -> Result<Self, String> {
        let side = |name| match i32::try_from(number(node, name)?) {
            Ok(side @ 1..=LONGEST_GRID_SIDE) => Ok(side),
            _ => Err(format!("its `{name}` is not within 1 to {LONGEST_GRID_SIDE}")),
        };
        let grid = [side("x")?, side("y")?, side("z")?];
        let text = node.text().unwrap_or_default();
        let is_mark = |mark: char| !mark.is_ascii_digit() && !mark.is_whitespace();
        let marks = || text.match_indices(is_mark);
        if let Some((_, mark)) = marks().find(|(_, mark)| !"#+_".contains(mark)) {
            return Err(format!("'{mark}' is no voxel"));
        }
        if marks().count() != space::volume(grid) as usize {
            return Err(format!("{} voxels do not make {}", marks().count(), size_text(grid)));
        }
        let used = || space::points(grid).zip(marks()).filter(|(_, (_, mark))| *mark != "_");
        let (_, size) = space::bounds(used().map(|(point, _)| point));
        if size.iter().any(|side| !(1..=MOST_SIDE).contains(side)) {
            return Err(format!("it is {}; each side is 1 to {MOST_SIDE} voxels", size_text(size)));
        }
        let voxel = |(at, (start, mark)): (Point, (usize, &str))| {
            // A number after a voxel is its colour.
            let digits = text[start + 1..].split(is_mark).next().unwrap_or_default();
            Voxel { at, is_variable: mark == "+", colour: digits.trim().parse().unwrap_or(0) }
        };
        let hotspot = ["hx", "hy", "hz"].map(|name| node.attribute(name).and_then(coordinate));
        Ok(Self { voxels: used().map(voxel).collect(), hotspot: hotspot.map(|it| it.unwrap_or(0)) })
    }

    fn from(&self, origin: Point) -> Vec<Voxel> {
        self.voxels.iter().map(|&it| Voxel { at: space::minus(it.at, origin), ..it }).collect()
    }
}

fn coordinate(word: &str) -> Option<i32> {
    word.parse::<i16>().ok().map(i32::from)
}

/// The groups that all pieces of a kind are in, as bits.
fn groups(user: Node, count: usize) -> Result<u64, String> {
    let mut groups = 0;
    for node in children(user, "group").chain([user]) {
        let Some(group) = number(node, "group").ok().filter(|&group| group > 0) else { continue };
        if group >= 64 || (node != user && number(node, "count")? < count) {
            return Err(
                "a group from 1 to 63 has to take all the pieces of a shape, or none".into()
            );
        }
        groups |= 1 << group;
    }
    Ok(groups)
}

fn task(problem: Node, shapes: &[Listed]) -> Result<Task, String> {
    let result = children(problem, "result").next().ok_or("the problem has no result shape")?;
    let result = Shape::named_by(result, shapes)?;
    let (low, size) = space::bounds(result.voxels.iter().map(|it| it.at));
    let (mut kinds, mut drawn) = (Vec::<Kind>::new(), Vec::new());
    for user in listed(problem, "shapes", "shape") {
        let (min, max) = match (number(user, "min"), number(user, "max")) {
            (Ok(min), Ok(max)) if min <= max => (min, max.min(result.voxels.len()).max(min)),
            (Ok(_), Ok(_)) => return Err("a piece's `min` is above its `max`".into()),
            _ => (number(user, "count")?, number(user, "count")?),
        };
        let least = kinds.iter().map(|it| it.min).fold(min, usize::saturating_add);
        if least > MOST_PIECES || kinds.len() == MOST_KINDS {
            return Err(format!(
                "it has more than {MOST_PIECES} pieces, or {MOST_KINDS} to choose from"
            ));
        } else if max == 0 {
            continue;
        }
        let shape = Shape::named_by(user, shapes)?;
        if shape.voxels.iter().any(|it| it.is_variable) {
            return Err(format!(
                "shape S{} is no piece: it has variable voxels",
                number(user, "id")? + 1
            ));
        }
        kinds.push(Kind {
            voxels: shape.from(shape.hotspot),
            min,
            max,
            groups: groups(user, max)?,
            anchor: None,
        });
        drawn.push(space::minus(shape.hotspot, low));
    }
    if let most @ ..2 = kinds.iter().map(|it| it.max).sum::<usize>() {
        return Err(format!("a puzzle has 2 to {MOST_PIECES} pieces, not {most}"));
    }
    let pair = |node| {
        Ok([number(node, "piece")?, number(node, "result")?].map(|it| (it as u32).wrapping_add(1)))
    };
    let colour_pairs =
        listed(problem, "bitmap", "pair").map(pair).collect::<Result<_, String>>()?;
    let saved = listed(problem, "solutions", "solution").flat_map(|it| children(it, "assembly"));
    let saved = saved.filter_map(|node| anchors(node.text()?, low)).collect();
    Ok(Task {
        problem: Problem { size, result: result.from(low), colour_pairs },
        kinds,
        drawn,
        saved,
    })
}

/// Where a saved assembly has each piece's hotspot. It writes `x` for one that it does not use.
fn anchors(text: &str, low: Point) -> Option<Vec<Option<Point>>> {
    let (mut words, mut anchors) = (text.split_whitespace(), Vec::new());
    while let Some(first) = words.next() {
        if first == "x" {
            anchors.push(None);
            continue;
        }
        let [x, y, z, _turn] =
            [Some(first), words.next(), words.next(), words.next()].map(|it| coordinate(it?));
        anchors.push(Some(space::minus([x?, y?, z?], low)));
    }
    Some(anchors)
}
