//! The window of each level on its chapter's ramp.

use levelmill_kit::range::Range;

use super::{Chapter, ChapterConfig, Depth};
use crate::search::DEPTH;

impl Chapter {
    /// The range that the chapter climbs through on its track. A hunt has none.
    pub fn ramp(&self) -> Option<Range> {
        let asked = &self.requirements;
        match asked.depth {
            _ if asked.order_by != DEPTH => asked.require.get(&asked.order_by).copied(),
            Some(Depth::Within(range)) => Some(range),
            _ => None,
        }
    }

    /// Where level `index` (from 0) must lie: between its own mark and the next level's.
    pub fn window(&self, index: u32) -> Option<Range> {
        let asked = &self.requirements;
        let before = asked.breathers_among(index);
        if let Some(breathers) = asked.breathers.as_ref().filter(|_| asked.is_breather(index)) {
            return Some(window_on(breathers.depth, asked.breathers_among(asked.levels), before));
        }
        let levels = if asked.authored { 1 } else { asked.main_levels() };
        Some(window_on(self.ramp()?, levels, index - before))
    }

    /// The range that the breathers climb through, or else the other levels.
    pub fn ramp_of(&self, is_breather: bool) -> Option<Range> {
        let breathers = self.requirements.breathers.as_ref().filter(|_| is_breather);
        breathers.map(|breathers| breathers.depth).or(self.ramp())
    }
}

impl<S> ChapterConfig<S> {
    /// The windows of the levels, each once, in the metric that orders the chapter. A hunt has one.
    pub fn windows(&self) -> impl Iterator<Item = Range> + use<S> {
        let by_metric = self.require.get(&self.order_by).filter(|_| self.order_by != DEPTH);
        let (ramp, levels) =
            (*by_metric.unwrap_or(&self.depth), if self.hunt { 1 } else { self.levels });
        distinct_windows(ramp, levels)
    }

    /// The depths that the chapter's first level may have.
    pub fn first_depths(&self) -> Range {
        self.windows().next().filter(|_| self.order_by == DEPTH).unwrap_or(self.depth)
    }
}

/// Levels with one window stand in a row, so bisection skips them however many they are.
fn distinct_windows(ramp: Range, levels: u32) -> impl Iterator<Item = Range> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let window = (next < levels).then(|| window_on(ramp, levels, next))?;
        let (mut same, mut other) = (next, levels);
        while other - same > 1 {
            let middle = same.midpoint(other);
            if window_on(ramp, levels, middle) == window { same = middle } else { other = middle }
        }
        next = other;
        Some(window)
    })
}

fn window_on(ramp: Range, levels: u32, index: u32) -> Range {
    if levels <= 1 {
        return ramp;
    }
    let mark = |index: u32| {
        if index >= levels - 1 {
            return ramp.max;
        }
        let span = u128::from(ramp.max - ramp.min) + 1;
        ramp.min + (u128::from(index) * span / u128::from(levels)) as u64
    };
    Range::new(mark(index), mark(index.saturating_add(1)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn windows(min: u64, max: u64, levels: u32) -> Vec<[u64; 2]> {
        (0..levels).map(|index| window_on(Range::new(min, max), levels, index).into()).collect()
    }

    #[test]
    fn skipping_leaves_out_only_repeats() {
        for (max, levels) in (3..20).flat_map(|max| (0..70).map(move |levels| (max, levels))) {
            let mut expected = windows(3, max, levels);
            expected.dedup();
            let found = distinct_windows(Range::new(3, max), levels).map(<[u64; 2]>::from);
            assert_eq!(Vec::from_iter(found), expected);
        }
        assert_eq!(distinct_windows(Range::new(3, 5), u32::MAX).count(), 5);
    }

    #[test]
    fn a_level_lies_between_its_mark_and_the_next() {
        assert_eq!(windows(18, 24, 4), [[18, 19], [19, 21], [21, 24], [24, 24]]);
        assert_eq!(windows(2, 3, 4), [[2, 2], [2, 3], [3, 3], [3, 3]]);
        assert_eq!(windows(5, 9, 1), [[5, 9]]);
        assert_eq!(windows(0, u64::MAX, 2), [[0, u64::MAX], [u64::MAX, u64::MAX]]);
    }
}
