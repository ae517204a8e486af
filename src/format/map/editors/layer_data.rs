//! Decodes the numbers in a layer's cells, in any of the encodings that Tiled and LDtk use.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use flate2::read::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use super::node::{DocumentNode, parse_whole_number};
use crate::rules::{Detail, Problem};

/// How a layer's data is written, as Tiled's `encoding` and `compression` fields name it. A JSON list needs neither.
#[derive(Default)]
pub struct LayerEncoding {
    pub encoding: String,
    pub compression: String,
}

/// The error that a layer's data can't be decoded.
pub struct LayerDataError {
    pub layer: String,
    pub fault: LayerDataFault,
}

impl Detail for LayerDataError {}

/// What is wrong with a layer's data. Each `cause` is the decoder's own description.
pub enum LayerDataFault {
    UnknownEncoding(String),
    UnknownCompression(String),
    /// The cell at this index, counted from 0, holds `text`.
    NotAWholeNumber {
        index: usize,
        text: String,
    },
    BadBase64 {
        cause: String,
    },
    BadCompression {
        compression: String,
        cause: String,
    },
    /// The number of bytes isn't a multiple of four.
    PartialCell,
    TooShort {
        found: usize,
        width: usize,
        height: usize,
    },
    TooLong {
        width: usize,
        height: usize,
    },
}

/// Decodes the cells of a layer from its `data` node, row by row. Fails unless there are exactly `width` x `height`.
///
/// `layer_name` is for the error.
pub fn decode_cells(
    data: &DocumentNode,
    encoding: &LayerEncoding,
    layer_name: &str,
    [width, height]: [usize; 2],
) -> Result<Vec<u32>, Problem> {
    let expected = width * height;
    // One extra cell is enough to show that there are too many, without decompressing them all.
    let max_cells = expected + 1;
    let decoded = if let Some(list) = data.json_list_contents() {
        decode_csv(list, max_cells)
    } else {
        match encoding.encoding.as_str() {
            "csv" => decode_csv(&data.content()?, max_cells),
            "base64" => decode_base64(&data.content()?, &encoding.compression, max_cells),
            "" if data.is_element() => Ok(decode_tile_elements(data, max_cells)?),
            other => Err(LayerDataFault::UnknownEncoding(other.into())),
        }
    };
    let fault = match decoded {
        Ok(cells) if cells.len() == expected => return Ok(cells),
        Ok(cells) if cells.len() < expected => LayerDataFault::TooShort { found: cells.len(), width, height },
        Ok(_) => LayerDataFault::TooLong { width, height },
        Err(fault) => fault,
    };
    Err(data.problem(LayerDataError { layer: layer_name.into(), fault }))
}

/// Reads up to `max_cells` cells in Tiled's oldest encoding, in which each is an XML element `<tile gid="7"/>`.
fn decode_tile_elements(data: &DocumentNode, max_cells: usize) -> Result<Vec<u32>, Problem> {
    let mut cells = Vec::new();
    for tile in data.children_tagged("tile").take(max_cells) {
        cells.push(if tile.has("gid")? { tile.whole_number("gid", 0)? } else { 0 });
    }
    Ok(cells)
}

/// Parses up to `max_cells` whole numbers that are separated by commas or white space. They may be in quotes.
fn decode_csv(text: &str, max_cells: usize) -> Result<Vec<u32>, LayerDataFault> {
    let words = text.split([',', ' ', '\n', '\t', '"']).filter(|word| !word.is_empty());
    let mut cells = Vec::new();
    for word in words.take(max_cells) {
        match parse_whole_number(word) {
            Some(cell) => cells.push(cell),
            None => return Err(LayerDataFault::NotAWholeNumber { index: cells.len(), text: word.into() }),
        }
    }
    Ok(cells)
}

/// Decodes base64 `text`, decompresses it, and returns up to `max_cells` little-endian 32-bit numbers from the result.
///
/// `compression` is `zlib`, `gzip`, `zstd`, or empty for none.
fn decode_base64(text: &str, compression: &str, max_cells: usize) -> Result<Vec<u32>, LayerDataFault> {
    let text: String = text.split_ascii_whitespace().collect();
    let compressed = STANDARD_PAD_INDIFFERENT
        .decode(text)
        .map_err(|error| LayerDataFault::BadBase64 { cause: error.to_string() })?;
    let compressed = compressed.as_slice();
    let bad_compression = |cause: String| LayerDataFault::BadCompression { compression: compression.into(), cause };
    let reader: Box<dyn Read> = match compression {
        "" => Box::new(compressed),
        "zlib" => Box::new(ZlibDecoder::new(compressed)),
        "gzip" => Box::new(GzDecoder::new(compressed)),
        "zstd" => Box::new(StreamingDecoder::new(compressed).map_err(|error| bad_compression(error.to_string()))?),
        other => return Err(LayerDataFault::UnknownCompression(other.into())),
    };
    let mut bytes = Vec::new();
    let max_bytes = max_cells as u64 * size_of::<u32>() as u64;
    reader.take(max_bytes).read_to_end(&mut bytes).map_err(|error| bad_compression(error.to_string()))?;
    let (cells, leftover) = bytes.as_chunks();
    if !leftover.is_empty() {
        return Err(LayerDataFault::PartialCell);
    }
    Ok(cells.iter().copied().map(u32::from_le_bytes).collect())
}
