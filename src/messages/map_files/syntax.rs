//! Mistakes in the XML or JSON of an editor's file, and in its values.

use std::fmt::{self, Display, Formatter};

use crate::format::map::editors::document::{JsonMistake, SyntaxError};
use crate::format::map::editors::layer_data::{LayerDataError, LayerDataFault};
use crate::format::map::editors::node::FieldError;

impl Display for SyntaxError {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::EmptyFile => write!(out, "the file is empty"),
            Self::NotXmlOrJson => write!(
                out,
                "a Tiled or LDtk file starts with `<` or `{{`. If this is a text level, give it another extension, \
                 such as `.txt`"
            ),
            Self::BadXml { cause } => write!(out, "bad XML: {cause}"),
            Self::BadJson { cause, likely_mistake } => {
                write!(out, "bad JSON: {}", cause.replace("EOF", "the file ends"))?;
                match likely_mistake {
                    Some(JsonMistake::SingleBackslash) => write!(out, "; type each `\\` twice"),
                    Some(JsonMistake::Comment) => write!(out, "; JSON has no comments"),
                    Some(JsonMistake::TrailingComma) => write!(out, "; is there a comma after the last item?"),
                    None => Ok(()),
                }
            }
        }
    }
}

impl Display for FieldError {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Missing { field } => write!(out, "`{field}` is missing here"),
            Self::NotAList => write!(out, "expected a list here"),
            Self::NotAnObject => write!(out, "expected an object with named fields here"),
            Self::NotANumber { field } => write!(out, "`{field}` must be a number from -1e12 to 1e12"),
            Self::NotAWholeNumber { field, min } => {
                write!(out, "`{field}` must be a whole number from {min} to {}", u32::MAX)
            }
            Self::WrongNumberCount { field, expected } => write!(out, "`{field}` must be a list of {expected} numbers"),
            Self::NotAColor { field } => write!(out, "`{field}` must be a colour, such as #ff8000"),
            Self::NotATileId => write!(out, "expected a tile's id here"),
        }
    }
}

impl Display for LayerDataError {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "the data of layer `{}` ", self.layer)?;
        match &self.fault {
            LayerDataFault::UnknownEncoding(encoding) => {
                write!(out, "has the unknown encoding `{encoding}`; boxhop reads csv and base64")
            }
            LayerDataFault::UnknownCompression(compression) => {
                write!(out, "has the unknown compression `{compression}`; boxhop reads zlib, gzip and zstd")
            }
            LayerDataFault::NotAWholeNumber { index, text } => {
                write!(out, "has `{text:.20}` as its cell {}, where a whole number should be", index + 1)
            }
            LayerDataFault::BadBase64 { cause } => write!(out, "isn't base64: {cause}"),
            LayerDataFault::BadCompression { compression, cause } => {
                write!(out, "is damaged, or isn't compressed with {compression}: {cause}")
            }
            LayerDataFault::PartialCell => write!(out, "ends in the middle of a cell"),
            LayerDataFault::TooShort { found, width, height } => {
                write!(out, "is too short: it has {found} of its {width} x {height} cells")
            }
            LayerDataFault::TooLong { width, height } => {
                write!(out, "is too long: it has more than its {width} x {height} cells")
            }
        }
    }
}
