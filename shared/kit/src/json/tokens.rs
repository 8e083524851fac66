//! What the tokens of a JSON text tell, without building any of its values.

use serde_json::Value;

/// Refuses a text that is larger than a limit. White space is free, so layout never decides.
pub fn check_size(text: &str, most_bytes: usize) -> Result<(), String> {
    let mut sizes = tokens(text).scan(0, |size, token| {
        *size += token.len();
        Some(*size)
    });
    if text.len() > most_bytes && sizes.any(|size| size > most_bytes) {
        return Err(format!(
            "larger than the limit of {} MiB, white space aside",
            most_bytes >> 20
        ));
    }
    Ok(())
}

/// Its bytes without white space, and how many keys and values it has at any depth.
pub fn measure(text: &str) -> (usize, usize) {
    tokens(text).fold((0, 0), |(bytes, values), token| {
        (bytes + token.len(), values + usize::from(!matches!(token, "," | ":" | "]" | "}")))
    })
}

/// Without white space, and with strings and numbers spelt as this program would.
pub(super) fn compact(text: &str) -> String {
    let mut compact = String::new();
    for token in tokens(text) {
        let is_plain = token.len() == 1 || (token.starts_with('"') && !token.contains('\\'));
        match (!is_plain).then(|| serde_json::from_str::<Value>(token)) {
            Some(Ok(value)) => compact += &value.to_string(),
            _ => compact += token,
        }
    }
    compact
}

/// The text with each number such as `1.0` as `1`, if it has any. Some tools write all numbers so.
pub(super) fn with_whole_numbers(text: &str) -> Option<String> {
    let (mut whole, mut copied) = (String::new(), 0);
    for token in tokens(text).filter(|token| !token.starts_with('"')) {
        let Some((_, zeros)) = token.split_once('.') else { continue };
        if !zeros.is_empty() && zeros.bytes().all(|digit| digit == b'0') {
            let end = token.as_ptr().addr() - text.as_ptr().addr() + token.len();
            whole += &text[copied..end - zeros.len() - 1];
            copied = end;
        }
    }
    (copied > 0).then(|| whole + &text[copied..])
}

fn tokens(mut text: &str) -> impl Iterator<Item = &str> {
    let is_mark = |byte: &u8| matches!(byte, b'[' | b']' | b'{' | b'}' | b',' | b':');
    std::iter::from_fn(move || {
        text = text.trim_ascii_start();
        let (first, rest) = text.as_bytes().split_first()?;
        let more = if *first == b'"' {
            let mut is_escaped = false;
            let closing = rest.iter().position(|&byte| {
                let closes = byte == b'"' && !is_escaped;
                is_escaped = byte == b'\\' && !is_escaped;
                closes
            });
            closing.map(|at| at + 1)
        } else if is_mark(first) {
            Some(0)
        } else {
            rest.iter().position(|byte| is_mark(byte) || byte.is_ascii_whitespace())
        };
        let token;
        (token, text) = text.split_at(1 + more.unwrap_or(rest.len()));
        Some(token)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = r#" { "a \" \\" : [ 1 , -2.50, 1E2, true ], "\u00e9 é": { }, "c": null } "#;

    #[test]
    fn compact_text_is_what_a_value_would_write() {
        assert_eq!(compact(TEXT), serde_json::from_str::<Value>(TEXT).unwrap().to_string());
    }

    #[test]
    fn white_space_counts_only_within_strings() {
        assert_eq!(measure(TEXT), (54, 11));
        assert!(check_size(TEXT, 54).is_ok() && check_size(TEXT, 53).is_err());
    }

    #[test]
    fn broken_text_is_measured_too() {
        assert_eq!(measure(r#"é {"é\"#), (7, 3));
    }
}
