//! A layer's numbers, however they are packed.

use std::io::Read;

use base64::Engine;
use flate2::read::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use super::node::{DocumentNode, parse_whole_number};
use crate::rules::Problem;

/// How a layer's data is written, in Tiled's words. A JSON list needs neither.
#[derive(Default)]
pub struct Packing {
    pub encoding: String,
    pub compression: String,
}

/// Exactly `width` x `height` numbers from `data`.
pub fn read(
    data: &DocumentNode,
    packing: &Packing,
    layer: &str,
    [width, height]: [usize; 2],
) -> Result<Vec<u32>, Problem> {
    let wanted = width * height;
    // One more than is wanted shows that there are too many, without unpacking them all.
    let most = wanted + 1;
    let cells = match (data.json_list(), packing.encoding.as_str()) {
        (Some(list), _) => separated(&list[1..list.len() - 1], most),
        (None, "csv") => separated(&data.content()?, most),
        (None, "base64") => packed(&data.content()?, &packing.compression, most),
        (None, "") if data.tag().is_some() => {
            let gid = |tile: DocumentNode| tile.get("gid")?.map_or(Ok(0), |_| tile.whole("gid", 0));
            Ok(data.list("", &["tile"])?.take(most).map(gid).collect::<Result<_, _>>()?)
        }
        (None, other) => Err(format!("has the encoding `{other}`; the known ones are csv and base64")),
    };
    let counted = cells.and_then(|cells| match cells.len() {
        found if found == wanted => Ok(cells),
        found if found < wanted => Err(format!("is too short: it has {found} of its {width} x {height} cells")),
        _ => Err(format!("is too long: it has more than its {width} x {height} cells")),
    });
    counted.map_err(|cause| data.problem(format!("the data of layer `{layer}` {cause}")))
}

fn separated(text: &str, most: usize) -> Result<Vec<u32>, String> {
    let words = text.split([',', ' ', '\n', '\t', '"']).filter(|word| !word.is_empty()).take(most);
    let cell = |(index, word): (usize, &str)| {
        parse_whole_number(word)
            .ok_or_else(|| format!("has `{word:.20}` as its cell {}, where a whole number should be", index + 1))
    };
    words.enumerate().map(cell).collect()
}

fn packed(text: &str, compression: &str, most: usize) -> Result<Vec<u32>, String> {
    let text: String = text.split_ascii_whitespace().collect();
    let bytes = base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT.decode(text);
    let bytes = &bytes.map_err(|cause| format!("isn't base64: {cause}"))?[..];
    let damaged = |cause: &dyn std::error::Error| format!("is damaged, or isn't {compression}: {cause}");
    let reader: Box<dyn Read> = match compression {
        "" => Box::new(bytes),
        "zlib" => Box::new(ZlibDecoder::new(bytes)),
        "gzip" => Box::new(GzDecoder::new(bytes)),
        "zstd" => Box::new(StreamingDecoder::new(bytes).map_err(|cause| damaged(&cause))?),
        other => return Err(format!("has the compression `{other}`; the known ones are zlib, gzip and zstd")),
    };
    let mut unpacked = Vec::new();
    reader.take(most as u64 * 4).read_to_end(&mut unpacked).map_err(|cause| damaged(&cause))?;
    match unpacked.as_chunks() {
        (cells, []) => Ok(cells.iter().copied().map(u32::from_le_bytes).collect()),
        _ => Err("ends in the middle of a cell".into()),
    }
}
