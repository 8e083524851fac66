//! The cards that stand for a campaign too large to show whole.

use super::card::Card;
use crate::outline::{Entry, Section};

/// For each chapter, its share of at most `most` levels, and every gap.
pub fn sample<'a>(sections: &[Section<'a>], most: usize) -> Vec<Vec<Card<'a>>> {
    let sizes: Vec<_> = sections.iter().map(|section| section.chapter.levels.len()).collect();
    sections
        .iter()
        .zip(shares(&sizes, most))
        .map(|(section, share)| cards(section, share))
        .collect()
}

/// Equal shares, but what a small chapter cannot use goes to the others.
fn shares(sizes: &[usize], mut left: usize) -> Vec<usize> {
    let mut order = Vec::from_iter(0..sizes.len());
    order.sort_by_key(|&at| sizes[at]);
    let mut shares = vec![0; sizes.len()];
    for (served, at) in order.into_iter().enumerate() {
        shares[at] = sizes[at].min(left.div_ceil(sizes.len() - served));
        left -= shares[at];
    }
    shares
}

/// The gaps between two levels that are shown share one card, which bounds their number too.
fn cards<'a>(section: &Section<'a>, share: usize) -> Vec<Card<'a>> {
    let last_level = section.chapter.levels.len().saturating_sub(1);
    let mut wanted = (0..share).map(|step| step * last_level / (share - 1).max(1)).peekable();
    let (mut cards, mut index) = (Vec::new(), 0);
    for &entry in &section.entries {
        match (entry, cards.last_mut()) {
            (Entry::Level(_), _) => {
                cards.extend(wanted.next_if_eq(&index).map(|_| Card::from(entry)));
                index += 1;
            }
            (Entry::Gap { first, count }, Some(Card::Gaps { last, missing, .. })) => {
                *last = first + count - 1;
                *missing += count;
            }
            (Entry::Gap { .. }, _) => cards.push(entry.into()),
        }
    }
    cards
}

#[cfg(test)]
mod tests {
    use super::shares;

    #[test]
    fn small_chapters_are_whole_and_large_ones_share_the_rest() {
        assert_eq!(shares(&[900, 3, 0, 50], 23), [10, 3, 0, 10]);
        assert_eq!(shares(&[4, 2], 100), [4, 2]);
        assert_eq!(shares(&[9, 9, 9], 2), [1, 1, 0]);
    }
}
