//! Turning users' bytes into text, and their text into something safe to show.

use std::{borrow::Cow, io::Read};

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use flate2::read::MultiGzDecoder;

use crate::limits;

const GZIP: &[u8] = &[0x1f, 0x8b];
/// Puzzles pack to about a tenth. A small file that unpacks to far more would only fill memory.
const MOST_PACKING: usize = 100;
const ALWAYS_UNPACKED_BYTES: usize = 4 << 20;

/// Decodes UTF-8, or UTF-16 with a byte order mark. Every line ends in `\n` afterwards.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, String> {
    decode_in(bytes, UTF_8)
}

/// Decodes a puzzle file, gzipped or not, from the encoding that has this label on the web.
pub fn decode_labelled(bytes: &[u8], label: &str) -> Result<String, String> {
    let encoding = Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
        format!(
            "there is no encoding `{}`; name one such as shift_jis or windows-1251",
            printable(label)
        )
    })?;
    let unpacked = bytes.starts_with(GZIP).then(|| unpack(bytes)).transpose()?;
    decode_in(unpacked.as_deref().unwrap_or(bytes), encoding).map(Cow::into_owned)
}

fn decode_in<'a>(bytes: &'a [u8], encoding: &'static Encoding) -> Result<Cow<'a, str>, String> {
    let (text, encoding, malformed) = encoding.decode(bytes);
    if malformed {
        let line = text.split('\u{fffd}').next().unwrap_or_default().matches('\n').count() + 1;
        return Err(format!("line {line} is not {} text; save the file as UTF-8", encoding.name()));
    }
    plain_lines(text)
}

/// Decodes a puzzle file: old collections are Latin-1, and some tools gzip theirs.
pub fn decode_collection(bytes: &[u8]) -> Result<Cow<'_, str>, String> {
    if !bytes.starts_with(GZIP) {
        return decode_any(bytes);
    }
    Ok(decode_any(&unpack(bytes)?)?.into_owned().into())
}

fn unpack(gzip: &[u8]) -> Result<Vec<u8>, String> {
    let most =
        gzip.len().saturating_mul(MOST_PACKING).clamp(ALWAYS_UNPACKED_BYTES, limits::FILE_BYTES);
    let mut unpacked = Vec::new();
    MultiGzDecoder::new(gzip)
        .take(most as u64 + 1)
        .read_to_end(&mut unpacked)
        .map_err(|error| format!("the gzip data is damaged: {error}"))?;
    if unpacked.len() > most {
        return Err(format!(
            "it unpacks to more than {} MiB; unpack it yourself, or split it",
            most >> 20
        ));
    }
    Ok(unpacked)
}

fn decode_any(bytes: &[u8]) -> Result<Cow<'_, str>, String> {
    if Encoding::for_bom(bytes).is_some() || str::from_utf8(bytes).is_ok() {
        decode(bytes)
    } else {
        plain_lines(WINDOWS_1252.decode(bytes).0)
    }
}

fn plain_lines(mut text: Cow<'_, str>) -> Result<Cow<'_, str>, String> {
    if text.contains('\0') {
        return Err("it holds NUL bytes, so it is binary, or UTF-16 without a byte order mark; \
                    save the file as UTF-8"
            .into());
    }
    if !text.contains('\r') && !text.contains('\u{feff}') {
        return Ok(text);
    }
    // Line ends may have been converted twice, and joined files keep their byte order marks.
    for end in ["\r\r\n", "\r\n", "\r", "\n\u{feff}"] {
        if text.contains(end) {
            text = text.replace(end, "\n").into();
        }
    }
    Ok(text)
}

/// A message without the middle of a long value that it repeats.
pub fn shortened(message: &str) -> String {
    let head = message.char_indices().nth(1_200);
    match head.zip(message.char_indices().nth_back(300)) {
        Some(((head, _), (tail, _))) if head < tail => {
            format!("{} … {}", &message[..head], &message[tail..])
        }
        _ => message.into(),
    }
}

/// The text with control characters spelled out, so that it cannot steer a terminal.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe
}

/// The known word that this one is a slip for: a few edits away, or a part of it.
pub fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word: String = word.chars().take(64).flat_map(char::to_lowercase).collect();
    let length = word.chars().count();
    let edits = known.into_iter().map(|other| (strsim::damerau_levenshtein(&word, other), other));
    let is_near = |&(edits, other): &(usize, &str)| {
        3 * edits <= length.max(other.len()).max(3) || (length >= 4 && other.contains(&word))
    };
    edits.filter(is_near).min_by_key(|&(edits, _)| edits).map(|(_, other)| other)
}

/// The [`nearest`] known word as a question, or else all of them.
pub fn suggestion<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known = Vec::from_iter(known);
    match nearest(word, known.iter().copied()) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => format!("use one of {}", known.join(", ")),
    }
}

/// "1 level", "2 levels".
pub fn count(number: impl TryInto<u64>, noun: &str) -> String {
    let number = number.try_into().unwrap_or(u64::MAX);
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `12,345`.
pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// "0.3 s", "45 s", "12 min", "3.5 h".
pub fn duration(seconds: f64) -> String {
    match seconds {
        ..10.0 if seconds.fract() > 0.0 => format!("{seconds:.1} s"),
        ..120.0 => format!("{seconds:.0} s"),
        ..7200.0 => format!("{:.0} min", seconds / 60.0),
        _ => format!("{:.1} h", seconds / 3600.0),
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use flate2::{Compression, write::GzEncoder};

    use super::*;

    fn gzip(text: &str) -> Vec<u8> {
        let mut packer = GzEncoder::new(Vec::new(), Compression::default());
        packer.write_all(text.as_bytes()).and_then(|()| packer.finish()).unwrap()
    }

    #[test]
    fn joined_files_are_read_to_the_end() {
        let joined = [gzip("\u{feff}a\r\n"), gzip("\u{feff}b")].concat();
        assert_eq!(decode_collection(&joined).unwrap(), "a\nb");
    }

    #[test]
    fn a_small_file_cannot_unpack_to_a_huge_one() {
        let bomb = gzip(&"\n".repeat(1 << 20)).repeat(5);
        assert!(decode_collection(&bomb).unwrap_err().contains("more than 4 MiB"));
    }

    #[test]
    fn marks_and_line_ends_vanish() {
        let utf16: Vec<u8> = "\u{feff}é\r\nb".encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(decode(&utf16).unwrap(), "é\nb");
        assert_eq!(decode("\u{feff}é\rb".as_bytes()).unwrap(), "é\nb");
        assert_eq!(decode(b"a\r\r\nb").unwrap(), "a\nb");
    }

    #[test]
    fn only_collections_may_be_latin_1() {
        assert_eq!(decode_collection(b"a\n\xe9").unwrap(), "a\né");
        assert!(decode(b"a\n\xe9").unwrap_err().contains("line 2"));
    }

    #[test]
    fn escapes_cannot_reach_a_terminal() {
        assert_eq!(printable("é\x1b[2J\n"), "é\\u{1b}[2J\\n");
    }
}
