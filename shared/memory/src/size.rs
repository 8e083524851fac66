//! An amount of memory, as operators write it.

use std::{fmt, str::FromStr};

/// In bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Size(pub u64);

pub(crate) const MIB: u64 = 1 << 20;
/// The program itself takes a good part of this.
const LEAST: Size = Size(64 * MIB);

impl FromStr for Size {
    type Err = String;

    /// Units are binary however they are spelt, as in Docker, systemd and Slurm.
    fn from_str(text: &str) -> Result<Self, String> {
        let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
        let unit = unit.to_ascii_lowercase();
        let shift = match unit.trim_end_matches('b').trim_end_matches('i') {
            "" => Some(0),
            "k" => Some(10),
            "m" => Some(20),
            "g" => Some(30),
            "t" => Some(40),
            _ => None,
        };
        let (number, shift) = (number.trim().parse::<f64>().ok().zip(shift))
            .ok_or("write a size such as 512MiB or 4GiB")?;
        let size = Self((number * (1u64 << shift) as f64) as u64);
        if size < LEAST { Err(format!("it must be at least {LEAST}")) } else { Ok(size) }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 / MIB {
            mib @ ..1024 => write!(f, "{mib} MiB"),
            mib => write!(f, "{} GiB", (mib as f64 / 102.4).round() / 10.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_read_in_every_usual_spelling() {
        for text in ["1536MiB", "1536m", "1.5G", "1.5Gi", "1.5 GB", "1610612736"] {
            assert_eq!(text.parse::<Size>().unwrap().to_string(), "1.5 GiB", "{text}");
        }
        for text in ["", "512", "-4G", "4 cats", "G", "inf", "1e9"] {
            assert!(text.parse::<Size>().is_err(), "{text}");
        }
    }
}
