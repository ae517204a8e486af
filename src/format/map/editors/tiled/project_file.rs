//! Finds a map's `.tiled-project`, and reads its custom classes.

use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::classes::{Classes, Usage};
use super::properties;
use crate::format::Files;
use crate::format::map::editors::node::{Document, DocumentNode};
use crate::format::map::model::Property;
use crate::rules::Problem;

/// A class's members are copied to everything that has the class.
const MOST_MEMBERS: usize = 1_000;
const USAGES: [(&str, Usage); 4] =
    [("property", Usage::Property), ("layer", Usage::Layer), ("object", Usage::Object), ("tile", Usage::Tile)];

struct ProjectFile {
    classes: Classes,
    /// Whether its folders include the map.
    holds_map: bool,
}

/// The classes of the project that the map at `path` belongs to.
pub fn classes_of_map(path: &Path, files: &mut Files) -> Arc<Classes> {
    let Ok::<_, Infallible>(classes) =
        files.read_cached(&path.with_file_name(""), "", |files| Ok(Arc::new(find(path, files))));
    classes
}

/// A map doesn't name its project, so that is the nearest one, beside or above it, whose folders include it. One that
/// is beside the map counts even if its folders don't.
fn find(map: &Path, files: &mut Files) -> Classes {
    let real_map = files.canonical_path(map);
    for height in 0..real_map.components().count() {
        let mut fallback = None;
        let mut note = None;
        for path in projects_beside(&files.resolve_reference(map, &format!("{}map", "../".repeat(height))), files) {
            match read(&path, &real_map, files) {
                Ok(project) if project.holds_map => return project.classes,
                Ok(project) if height == 0 && fallback.is_none() => fallback = Some(project.classes),
                Ok(_) => {}
                Err(problem) => {
                    let name = path.file_name().unwrap_or_default().display();
                    note = Some(format!("the default values of classes in {name} are left out: {}", problem.cause));
                }
            }
        }
        if fallback.is_some() || note.is_some() {
            let mut classes = fallback.unwrap_or_default();
            classes.note = note;
            return classes;
        }
    }
    Classes::default()
}

fn projects_beside(file: &Path, files: &Files) -> Vec<PathBuf> {
    let names = files.sibling_names(file).into_iter();
    let projects = names.filter(|name| name.ends_with(".tiled-project") && !name.starts_with("._"));
    projects.map(|name| file.with_file_name(name)).collect()
}

fn read(path: &Path, map: &Path, files: &mut Files) -> Result<ProjectFile, Problem> {
    let source = files.read_text(path)?;
    let document = Document::parse(&source)?;
    let project = document.root();
    let mut folders = Vec::new();
    for folder in project.list("folders", &[])? {
        folders.push(files.canonical_path(&Path::new(".").join(files.resolve_reference(path, &folder.content()?))));
    }
    let holds_map = folders.is_empty() || folders.iter().any(|folder| map.starts_with(folder));

    // A member may itself be of a class, so the classes are read again with the first reading to hand.
    let mut classes = property_types(&project, &property_types(&project, &Classes::default())?)?;
    let old_types = files.resolve_reference(path, &project.text("objectTypesFile")?);
    if files.has_file(&old_types) {
        add_object_types(&old_types, &mut classes, files)?;
    }
    Ok(ProjectFile { classes, holds_map })
}

fn property_types(project: &DocumentNode, known: &Classes) -> Result<Classes, Problem> {
    let mut classes = Classes::default();
    for class in project.list("propertyTypes", &[])? {
        if class.text("type")? != "class" {
            continue;
        }
        let name = class.text("name")?;
        let members = members(&class, "members", known)?;
        // Before Tiled 1.9 there was no `useAs`, and a class could only be a property's type.
        if class.get("useAs")?.is_none() {
            classes.add(&name, Usage::Property, &members);
        }
        for usage in class.list("useAs", &[])? {
            let usage = usage.content()?;
            if let Some(&(_, usage)) = USAGES.iter().find(|(known, _)| *known == usage) {
                classes.add(&name, usage, &members);
            }
        }
    }
    Ok(classes)
}

/// Before Tiled 1.9, the types of objects and tiles were in a file of their own, in XML or as a JSON list.
fn add_object_types(path: &Path, classes: &mut Classes, files: &mut Files) -> Result<(), Problem> {
    let source = files.read_text(path)?;
    let document;
    let types: Vec<DocumentNode> = if source.text.starts_with('[') {
        DocumentNode::json_at(&source, 0..source.text.len()).items()?.collect()
    } else {
        document = Document::parse(&source)?;
        document.root().list("", &["objecttype"])?.collect()
    };
    for class in types {
        let members = members(&class, "properties", classes)?;
        for usage in [Usage::Object, Usage::Tile] {
            classes.add(&class.text("name")?, usage, &members);
        }
    }
    Ok(())
}

/// `field` is the name of their list in JSON.
fn members(class: &DocumentNode, field: &str, known: &Classes) -> Result<Vec<Property>, Problem> {
    let members = properties::with_members(class.list(field, &["property"])?.take(MOST_MEMBERS + 1), known)?;
    if members.len() > MOST_MEMBERS {
        return Err(class.problem("a class has too many members; the limit is 1,000"));
    }
    Ok(members)
}
