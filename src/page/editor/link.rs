//! Puts a level's text in a link, and takes it out again. The text is compressed with gzip, whose checksum shows a link
//! that has been cut short, and is then encoded as base64 for URLs.

use std::io::Read;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use flate2::read::GzDecoder;

use crate::page::html::gzip;
use crate::rules::{Detail, Problem};

/// The most text that a link holds.
pub const MAX_LINKED_BYTES: usize = 256 << 10;
/// The most characters of a link that hold its level.
pub const MAX_LINK_LENGTH: usize = 32_000;

#[derive(Debug)]
pub enum LinkError {
    Damaged,
    TooLarge,
}

impl Detail for LinkError {}

pub fn encode(text: &str) -> Result<String, Problem> {
    if text.len() > MAX_LINKED_BYTES {
        return Err(Problem::new(LinkError::TooLarge));
    }
    let link = BASE64_URL_SAFE_NO_PAD.encode(gzip(text.as_bytes()));
    if link.len() > MAX_LINK_LENGTH { Err(Problem::new(LinkError::TooLarge)) } else { Ok(link) }
}

pub fn decode(link: &str) -> Result<String, Problem> {
    if link.len() > MAX_LINK_LENGTH {
        return Err(Problem::new(LinkError::TooLarge));
    }
    // A chat program may take the full stop or the bracket after a link for a part of it.
    let link = link.trim_end_matches(['.', ',', ')', '!', '>']);
    let compressed = BASE64_URL_SAFE_NO_PAD.decode(link).map_err(|_| Problem::new(LinkError::Damaged))?;
    let mut bytes = Vec::new();
    let read = GzDecoder::new(&compressed[..]).take(MAX_LINKED_BYTES as u64 + 1).read_to_end(&mut bytes);
    if bytes.len() > MAX_LINKED_BYTES {
        return Err(Problem::new(LinkError::TooLarge));
    }
    read.ok().and_then(|_| String::from_utf8(bytes).ok()).ok_or_else(|| Problem::new(LinkError::Damaged))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_link_gives_back_its_text_and_one_that_is_cut_short_is_refused(text in "(?s).{0,200}", cut in 1_usize..20) {
            let link = encode(&text).unwrap();
            prop_assert_eq!(decode(&format!("{link}).")).unwrap(), text);
            prop_assert!(decode(&link[..link.len() - cut]).is_err());
        }
    }

    #[test]
    fn a_short_link_cannot_expand_past_the_limit() {
        let link = BASE64_URL_SAFE_NO_PAD.encode(gzip(&vec![b'.'; 4 * MAX_LINKED_BYTES]));
        assert!(decode(&link).unwrap_err().to_string().contains("too large for a link"));
    }
}
