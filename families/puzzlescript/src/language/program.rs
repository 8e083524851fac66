//! The section RULES as groups and loops.

use rustc_hash::FxHashSet;

use super::{
    Group, Layer, Mistake, Rule,
    expand::{Expander, Variant},
    folded,
    legend::Names,
    lower::{Lowered, Lowering, never_together},
    source::Line,
    syntax::Written,
};

const MOST_RIGID_GROUPS: u8 = 30;

/// A rule with all that it is spelled out to.
struct Entry<'a> {
    line: &'a Line,
    written: Written,
    variants: Vec<Variant>,
    /// The line of the first rule of its group.
    group: usize,
    /// The line of its `startloop`.
    in_loop: Option<usize>,
}

/// The early groups, and the late ones.
pub fn read(lines: &[Line], names: &Names, layer_of: &[Layer]) -> Result<[Vec<Group>; 2], Mistake> {
    let entries = entries(lines, names, layer_of)?;
    let (late, early): (Vec<_>, Vec<_>) = entries.into_iter().partition(|it| it.written.is_late);
    let lowering = Lowering { names, layer_of };
    Ok([groups(&early, lowering)?, groups(&late, lowering)?])
}

fn entries<'a>(
    lines: &'a [Line],
    names: &Names,
    layer_of: &[Layer],
) -> Result<Vec<Entry<'a>>, Mistake> {
    let (mut entries, mut in_loop) = (Vec::<Entry>::new(), None);
    let mut expander = Expander::new(names, layer_of);
    for line in lines {
        match (folded(&line.code).as_str(), in_loop) {
            ("", _) => {}
            ("startloop", None) => in_loop = Some(line.number),
            ("startloop", Some(_)) => {
                return Err(line.mistake("a loop cannot begin inside another"));
            }
            ("endloop", Some(_)) => in_loop = None,
            ("endloop", None) => return Err(line.mistake("`endloop` has no `startloop`")),
            _ => {
                let written = Written::read(&line.code, names).map_err(|it| line.mistake(it))?;
                let Some(written) = written else { continue };
                let mut variants = expander.expand(&written).map_err(|it| line.mistake(it))?;
                drop_repeats(&written, &mut variants);
                let group = match entries.last() {
                    _ if !written.joins_group => line.number,
                    Some(last) if last.in_loop == in_loop => last.group,
                    Some(_) => {
                        return Err(line.mistake("`+` cannot reach into a loop, or out of one"));
                    }
                    None => {
                        return Err(
                            line.mistake("`+` joins a rule to the one before, and there is none")
                        );
                    }
                };
                entries.push(Entry { line, written, variants, group, in_loop });
            }
        }
    }
    in_loop.map_or(Ok(entries), |line| Err(Mistake::at(line, "`startloop` has no `endloop`")))
}

/// Of a rule's variants that say the same, the last stays.
fn drop_repeats(written: &Written, variants: &mut Vec<Variant>) {
    let is_directed = written.left.iter().any(|row| row.len() > 1);
    let mut seen = FxHashSet::default();
    variants.reverse();
    variants.retain(|it| seen.insert((is_directed.then_some(it.direction), it.cells.clone())));
    variants.reverse();
}

fn groups(entries: &[Entry<'_>], lowering: Lowering<'_>) -> Result<Vec<Group>, Mistake> {
    let (mut groups, mut rigid_groups) = (Vec::<Group>::new(), 0);
    for stretch in entries.chunk_by(|a, b| a.in_loop == b.in_loop) {
        let first = groups.len();
        for members in stretch.chunk_by(|a, b| a.group == b.group) {
            let mut group = Group { rules: Vec::new(), rigid: 0, loops_to: None };
            for entry in members {
                group.rules.extend(rules(entry, lowering).map_err(|it| entry.line.mistake(it))?);
            }
            if group.rules.iter().any(|rule| rule.is_rigid) {
                rigid_groups += 1;
                group.rigid = rigid_groups;
            }
            if rigid_groups > MOST_RIGID_GROUPS {
                let cause = format!("a game has at most {MOST_RIGID_GROUPS} groups with `rigid`");
                return Err(members[0].line.mistake(cause));
            }
            groups.push(group);
        }
        if let Some(last) = groups.last_mut() {
            last.loops_to = stretch[0].in_loop.map(|_| first);
        }
    }
    Ok(groups)
}

fn rules(entry: &Entry<'_>, lowering: Lowering<'_>) -> Result<Vec<Rule>, String> {
    let (mut rules, mut overlap, written) = (Vec::new(), None, &entry.written);
    for variant in &entry.variants {
        match lowering.lower(variant, !written.right.is_empty())? {
            Lowered::Patterns(patterns) => rules.push(Rule {
                line: entry.line.number,
                direction: variant.direction,
                patterns,
                is_rigid: written.is_rigid,
                commands: written.commands,
                message: written.message.clone(),
            }),
            Lowered::Overlap(both) => overlap = overlap.or(Some(both)),
            Lowered::Contradiction => {}
        }
    }
    overlap.filter(|_| rules.is_empty()).map_or(Ok(rules), |both| Err(never_together(both)))
}
