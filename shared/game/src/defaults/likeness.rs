//! Likeness from a game's features, and features from its tiles.

use std::collections::{BTreeMap, BTreeSet};

use levelmill_family::likeness::Sketch;
use levelmill_kit::{digest::Digest, grid::Symmetry};

use crate::{
    Game, Picture,
    picture::{Area, Cell, Look},
};

/// The sorted features of the puzzle and of each of its symmetries, under each mirror and turn.
fn images<G: Game>(game: &G) -> Vec<Vec<u64>> {
    let others = game.symmetries();
    let all = [game]
        .into_iter()
        .chain(&others)
        .flat_map(|game| Symmetry::all().map(|symmetry| game.features(symmetry)));
    let mut images: Vec<_> = all.collect();
    images.iter_mut().for_each(|features| features.sort_unstable());
    images.sort_unstable();
    images.dedup();
    images
}

pub fn sketch<G: Game>(game: &G) -> Sketch {
    // A sketch is a set of 32-bit features, so repeats are numbered and all are hashed.
    let short = |(feature, repeat): (&u64, u64)| (mix(mix(0, *feature), repeat) >> 32) as u32;
    let set = |features: &Vec<u64>| {
        features.chunk_by(u64::eq).flat_map(|same| same.iter().zip(0..)).map(short).collect()
    };
    Sketch::new(0, images(game).iter().map(set).collect())
}

pub fn canonical<G: Game>(game: &G) -> Vec<u8> {
    images(game)[0].iter().flat_map(|feature| feature.to_le_bytes()).collect()
}

/// One feature for each tile, and one for the size and the scenery. A floor or a frame is much the
/// same in every puzzle, and tile by tile it would make any two alike.
pub fn tile_features(picture: &Picture, symmetry: Symmetry) -> Vec<u64> {
    let size = (picture.width as i32, picture.height as i32);
    let place = |look: u64, Area { x, y, width, height }: Area| {
        let image = symmetry.rectangle([x, y, width, height].map(|it| it as i32), size);
        image.into_iter().fold(look, |hash, number| mix(hash, number as u64))
    };
    let mut groups: BTreeMap<(&Look, bool), Vec<Area>> = BTreeMap::new();
    for tile in &picture.tiles {
        groups.entry((&tile.look, tile.piece.is_some())).or_default().push(tile.area);
    }
    let whole = Area { x: 0, y: 0, width: picture.width, height: picture.height };
    let (mut features, mut scenery) = (Vec::new(), 0);
    for ((look, is_piece), mut areas) in groups {
        let mut hash =
            Digest::of(&[&[look.shape as u8, look.colour as u8], look.label.as_bytes()]).number();
        let kind = if is_piece { [false; 2] } else { drop_scenery(whole, &mut areas) };
        if kind != [false; 2] {
            hash = kind.into_iter().fold(hash, |hash, flag| mix(hash, flag.into()));
            scenery = mix(scenery, hash);
        }
        features.extend(areas.into_iter().map(|area| place(hash, area)));
    }
    features.push(place(scenery, whole));
    features
}

/// Drops tiles of one look that frame the picture. If they cover most of the rest, the cells that
/// they leave bare take their place. Returns whether each of the two happened.
fn drop_scenery(whole: Area, areas: &mut Vec<Area>) -> [bool; 2] {
    let covered: BTreeSet<_> = areas.iter().flat_map(|area| area.cells()).collect();
    let is_edge =
        |&(x, y): &Cell| x == 0 || y == 0 || x + 1 == whole.width || y + 1 == whole.height;
    let (edge, inside): (Vec<_>, Vec<_>) = whole.cells().partition(is_edge);
    let on_edge = edge.iter().filter(|cell| covered.contains(cell)).count();
    let is_frame = on_edge == edge.len();
    let region = if is_frame || on_edge == 0 { inside } else { [edge, inside].concat() };
    let bare: Vec<_> =
        region.iter().filter(|cell| !covered.contains(cell)).map(|&cell| Area::of(cell)).collect();
    let is_background = 2 * bare.len() < region.len();
    if is_background {
        *areas = bare;
    } else if is_frame {
        areas.retain(|area| !area.cells().all(|cell| is_edge(&cell)));
    }
    [is_frame, is_background]
}

/// SplitMix64's finaliser. Stores keep keys that come from it, so it is no library's to change.
fn mix(hash: u64, number: u64) -> u64 {
    let mut hash = hash.wrapping_add(number).wrapping_add(0x9e37_79b9_7f4a_7c15);
    hash = (hash ^ hash >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    hash = (hash ^ hash >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    hash ^ hash >> 31
}
