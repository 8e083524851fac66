//! Seeded mutations of a valid input for every target and family. `LEVELMILL_FUZZ_ROUNDS` makes a
//! longer run.

use levelmill_fuzz::{GAME, REGISTRY, SAMPLES, Sample};
use levelmill_kit::{json::Json, rng::Rng};
use levelmill_testkit::property;
use serde_json::{Value, json};

const WORDS: &[&str] = &[
    "0",
    "-1",
    "255",
    "256",
    "4294967295",
    "18446744073709551615",
    "99999999999999999999",
    "1e308",
    "nan",
    "[",
    "]",
    "[]",
    "{}",
    "\"",
    "\"\"",
    "\n",
    "\r",
    "\t",
    "\0",
    "\u{feff}",
    "é",
    "日本",
    "#",
    "=",
    ",",
    "true",
    "[[chapter]]",
    "[defaults]",
    "\"deepest\"",
    "minimal = true",
    "candidates = 3",
    "order_by = \"states\"",
    "require = { depth = 0 }",
];

fn rounds() -> u64 {
    std::env::var("LEVELMILL_FUZZ_ROUNDS").map_or(400, |rounds| rounds.parse().unwrap())
}

fn mangle_text(text: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = text.to_vec();
    for _ in 0..rng.between(1, 3) {
        let at = rng.index(bytes.len());
        let word = rng.pick(WORDS).unwrap().bytes();
        let digit = bytes[at..].iter().position(u8::is_ascii_digit).map(|offset| at + offset);
        match (rng.below(5), digit) {
            (0, _) => drop(bytes.drain(at..bytes.len().min(at + rng.index(12)))),
            (1, _) => bytes.insert(at, rng.word() as u8),
            (2, Some(digit)) => bytes[digit] = b'0' + rng.below(10) as u8,
            (3, Some(digit)) => drop(bytes.splice(digit..=digit, word)),
            _ => drop(bytes.splice(at..at, word)),
        }
    }
    bytes
}

/// Changes one value somewhere inside, and leaves the JSON well formed.
fn mangle_value(value: &mut Value, rng: &mut Rng) {
    let descend = rng.chance(15, 16);
    match value {
        Value::Array(items) if !items.is_empty() => {
            let at = rng.index(items.len());
            match rng.below(12) {
                0 => drop(items.remove(at)),
                1 => items.push(items[at].clone()),
                _ => mangle_value(&mut items[at], rng),
            }
        }
        Value::Object(fields) if descend && !fields.is_empty() => {
            let nested =
                fields.values().filter(|field| field.is_array() || field.is_object()).count();
            let deeper = nested > 0 && rng.chance(3, 4);
            let at = rng.index(if deeper { nested } else { fields.len() });
            let mut choices = fields
                .values_mut()
                .filter(|field| !deeper || field.is_array() || field.is_object());
            mangle_value(choices.nth(at).unwrap(), rng);
        }
        Value::String(text) if descend => {
            *text = String::from_utf8_lossy(&mangle_text(text.as_bytes(), rng)).into()
        }
        Value::Number(_) if descend => {
            *value = rng
                .pick(&[0, 1, 2, 3, 5, 8, 33, 255, 256, u32::MAX.into(), u64::MAX])
                .copied()
                .into();
        }
        _ => {
            *value = rng
                .pick(&[json!(null), json!([]), json!({}), json!(-1), json!("x"), json!(false)])
                .unwrap()
                .clone()
        }
    }
}

fn mangle_json(json: &Json, rng: &mut Rng) -> Vec<u8> {
    let mut value = json.parse().unwrap();
    mangle_value(&mut value, rng);
    value.to_string().into_bytes()
}

/// Runs `is_taken` on many mutations, and asserts that they fall on both sides.
fn both_ways(is_taken: impl Fn(&Sample, &mut Rng) -> bool) {
    for (sample, family) in SAMPLES.iter().zip(REGISTRY.all()) {
        let mut taken = 0;
        property(rounds(), |rng| taken += u64::from(is_taken(sample, rng)));
        assert!((1..rounds()).contains(&taken), "{}: {taken} taken", family.about().name);
    }
}

#[test]
fn specs() {
    both_ways(|sample, rng| levelmill_fuzz::spec(&mangle_text(sample.starter.as_bytes(), rng)));
}

#[test]
fn campaign_files() {
    both_ways(|sample, rng| {
        levelmill_fuzz::campaign(&mangle_json(&Json::of(&sample.campaign), rng))
    });
}

#[test]
fn puzzle_files() {
    both_ways(|sample, rng| {
        levelmill_fuzz::puzzles(&mangle_text(sample.puzzle().text().as_bytes(), rng))
    });
}

#[test]
fn puzzlescript_sources() {
    let (words, mut taken) = (Vec::from_iter(GAME.split_inclusive([' ', '\n'])), 0);
    let rules = words.iter().position(|&word| word == "RULES\n").unwrap();
    property(5 * rounds(), |rng| {
        // A word of the rules in another's place gets further than a stray byte does.
        let mut changed = words.clone();
        let [to, from] = [(); 2].map(|()| rules + rng.index(words.len() - rules));
        changed[to] = words[from];
        let bytes = changed.concat().into_bytes();
        let bytes = if rng.chance(1, 2) { mangle_text(&bytes, rng) } else { bytes };
        taken += u64::from(levelmill_fuzz::game(&bytes));
    });
    assert!((1..5 * rounds()).contains(&taken), "{taken} taken");
}

#[test]
fn workers_results() {
    both_ways(|sample, rng| sample.takes(&mangle_json(&Json::of(&sample.report.outcome), rng)));
}

#[test]
fn typed_moves() {
    both_ways(|sample, rng| sample.plays(&mangle_text(sample.first_move().as_bytes(), rng)));
}
