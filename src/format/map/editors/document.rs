//! Parses an editor's file as XML or JSON, and reports a syntax error at its line and column.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::node::DocumentNode;
use crate::format::map::limits::check_object_count;
use crate::rules::{Detail, Problem, SourceText};

/// Why a file isn't valid XML or JSON.
pub enum SyntaxError {
    EmptyFile,
    /// The file begins with neither `<` nor `{`.
    NotXmlOrJson,
    /// `cause` is the XML parser's own description.
    BadXml {
        cause: String,
    },
    /// `cause` is the JSON parser's own description.
    BadJson {
        cause: String,
        likely_mistake: Option<JsonMistake>,
    },
}

impl Detail for SyntaxError {}

/// A mistake that people often make when they type JSON by hand.
#[derive(Clone, Copy)]
pub enum JsonMistake {
    SingleBackslash,
    Comment,
    TrailingComma,
}

/// The fields of a JSON object. Their values stay unparsed until they are needed.
pub(super) type JsonFields<'a> = BTreeMap<String, &'a RawValue>;

/// A file that is known to be well-formed XML or JSON.
pub struct Document<'a> {
    source: &'a Arc<SourceText>,
    tree: SyntaxTree<'a>,
}

enum SyntaxTree<'a> {
    Xml(roxmltree::Document<'a>),
    /// The fields of the outermost object.
    Json(JsonFields<'a>),
}

impl<'a> Document<'a> {
    /// Parses `source` as XML if it begins with `<`, or as JSON if it begins with `{`.
    pub fn parse(source: &'a Arc<SourceText>) -> Result<Self, Problem> {
        let text = source.text.trim();
        if text.is_empty() {
            return Err(Problem::new(SyntaxError::EmptyFile).in_file(source.path.display()));
        }
        if !text.starts_with(['<', '{']) {
            return Err(Problem::new(SyntaxError::NotXmlOrJson).at(source.position_of(text)));
        }
        check_object_count(estimate_object_count(text)).map_err(|problem| problem.in_file(source.path.display()))?;
        let tree = if text.starts_with('{') {
            SyntaxTree::Json(parse_json(source, text)?)
        } else {
            SyntaxTree::Xml(parse_xml(source, text)?)
        };
        Ok(Self { source, tree })
    }

    /// Returns the document's outermost XML element or JSON object.
    pub fn root(&self) -> DocumentNode<'_> {
        match &self.tree {
            SyntaxTree::Xml(xml) => DocumentNode::from_element(self.source, xml.root_element()),
            SyntaxTree::Json(fields) => DocumentNode::from_json_root(self.source, fields.clone()),
        }
    }

    /// Returns every XML attribute value or JSON string in the document for which `is_wanted` returns true.
    pub fn strings_matching(&self, is_wanted: impl Fn(&str) -> bool) -> BTreeSet<String> {
        match &self.tree {
            SyntaxTree::Xml(xml) => {
                let values = xml.descendants().flat_map(|node| node.attributes()).map(|attribute| attribute.value());
                values.filter(|value| is_wanted(value)).map(String::from).collect()
            }
            SyntaxTree::Json(_) => json_strings(&self.source.text).filter(|string| is_wanted(string)).collect(),
        }
    }
}

/// Iterates over all the strings in valid JSON text, including the names of fields, without building a tree.
fn json_strings(json: &str) -> impl Iterator<Item = String> {
    let mut rest = json;
    std::iter::from_fn(move || {
        let opening_quote = rest.find('"')?;
        let mut parser = serde_json::Deserializer::from_str(&rest[opening_quote..]).into_iter::<String>();
        let string = parser.next()?.ok()?;
        rest = &rest[opening_quote + parser.byte_offset()..];
        Some(string)
    })
}

/// Estimates how many objects or entities the text of a map holds, by a plain text search.
///
/// This lets a file with far too many be refused without the time that it would take to parse it.
fn estimate_object_count(text: &str) -> usize {
    if text.starts_with('<') {
        return text.split("<object").skip(1).filter(|rest| !rest.starts_with("group")).count();
    }
    // In JSON, every LDtk entity has a `__pivot` field, and every Tiled object has an `id`.
    let ldtk_entities = text.matches("\"__pivot\"").count();
    let tiled_objects = text.matches("\"id\"").count();
    ldtk_entities.max(tiled_objects)
}

/// Parses `text`, which is a slice of `source`, as XML. An error gives its position in the file.
fn parse_xml<'a>(source: &Arc<SourceText>, text: &'a str) -> Result<roxmltree::Document<'a>, Problem> {
    // Early maps name a document type, so that is allowed. No editor defines entities, which can expand without limit.
    let options = roxmltree::ParsingOptions { allow_dtd: !text.contains("<!ENTITY"), ..Default::default() };
    roxmltree::Document::parse_with_options(text, options).map_err(|error| {
        use roxmltree::Error::{UnclosedRootNode, UnexpectedEndOfStream};
        let position = error.pos();
        let text_at_error = if matches!(error, UnclosedRootNode | UnexpectedEndOfStream) {
            &text[text.len()..]
        } else {
            let line = skip_to_line(text, position.row as usize);
            let column_offset = line.char_indices().nth(position.col as usize - 1).map_or(0, |(offset, _)| offset);
            &line[column_offset..]
        };
        // The problem has a position of its own, so the parser's is removed from the text.
        let cause = error.to_string().replace(&format!(" at {position}"), "");
        Problem::new(SyntaxError::BadXml { cause }).at(source.position_of(text_at_error))
    })
}

/// Parses `text`, which is a slice of `source`, as JSON. An error gives its position in the file, and may guess the
/// mistake.
pub(super) fn parse_json<'a, T: Deserialize<'a>>(source: &Arc<SourceText>, text: &'a str) -> Result<T, Problem> {
    serde_json::from_str(text).map_err(|error| {
        let line = skip_to_line(text, error.line());
        let text_at_error = &line[line.floor_char_boundary(error.column().saturating_sub(1))..];
        // The problem has a position of its own, so the parser's is removed from the text.
        let cause = error.to_string().replace(&format!(" at line {} column {}", error.line(), error.column()), "");
        // serde_json keeps its error codes private, so its text is the only way to tell them apart.
        let likely_mistake = match text_at_error.chars().next() {
            _ if cause == "invalid escape" => Some(JsonMistake::SingleBackslash),
            Some('/' | '#') => Some(JsonMistake::Comment),
            Some(']' | '}') if cause.starts_with("expected value") => Some(JsonMistake::TrailingComma),
            _ => None,
        };
        Problem::new(SyntaxError::BadJson { cause, likely_mistake }).at(source.position_of(text_at_error))
    })
}

/// Returns the rest of `text` from the start of the line with this number. The first line is number 1.
fn skip_to_line(text: &str, line_number: usize) -> &str {
    let earlier_lines = text.split_inclusive('\n').take(line_number.saturating_sub(1));
    &text[earlier_lines.map(str::len).sum()..]
}
