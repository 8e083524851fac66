//! Sizes past which input is refused. All lie well above real use.

/// Levels in one campaign.
pub const LEVELS: u32 = 100_000;
/// Chapters in one campaign.
pub const CHAPTERS: usize = 2_000;
/// Characters in a name.
pub const NAME_CHARS: usize = 200;
/// The depth that a chapter can ask for.
pub const DEPTH: u64 = 100_000;
/// States in one search.
pub const STATES: u64 = 50_000_000;
/// Candidates for one level.
pub const CANDIDATES: u32 = 10_000;
/// Runners-up for one slot.
pub const ALTERNATIVES: u32 = 20;
/// Effort for one level.
pub const EFFORT: u64 = 1_000_000_000_000;
/// Bytes in a spec.
pub const SPEC_BYTES: usize = 1 << 20;
/// Bytes in a campaign file: 5 KiB for each of the most levels.
pub const CAMPAIGN_BYTES: usize = 512 << 20;
/// Bytes in a puzzle file.
pub const FILE_BYTES: usize = 256 << 20;
/// Lines in a puzzle file. Each can be a puzzle, which takes far more memory than its text.
pub const FILE_LINES: usize = 4_000_000;
/// Bytes in the outcome of one unit.
pub const OUTCOME_BYTES: usize = 1 << 20;
/// Bytes in one puzzle as JSON, white space aside. Whatever a search can find fits, and the
/// largest of a built-in family takes 11 KiB.
pub const PUZZLE_BYTES: usize = OUTCOME_BYTES;
/// Bytes in one solution as JSON, white space aside: 80 for each move of the greatest depth.
pub const SOLUTION_BYTES: usize = 8 << 20;
/// Bytes in any other value that is read from a campaign file, such as a level's metrics.
pub const FIELD_BYTES: usize = 1 << 20;
/// Bytes in the requirements of all the chapters of a campaign file, white space aside.
pub const REQUIREMENTS_BYTES: usize = 8 << 20;
/// Keys and values in them: 250 for each of the most chapters.
pub const REQUIREMENTS_VALUES: usize = 500_000;
/// Metrics that the levels of a campaign file can have together, however small it is.
pub const METRICS: usize = 500_000;
/// A count in a metric: the largest whole number that every JSON reader holds exactly.
pub const COUNT: u64 = (1 << 53) - 1;
