//! The manual as the package holds it: each link leads to a page and a heading that are there.

use std::fs;
use std::path::{Path, PathBuf};

use crate::origins::Origin;
use crate::project::Project;

/// The lines of a page that are outside its blocks of code.
fn prose(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap();
    text.split("```").step_by(2).flat_map(str::lines).map(str::to_owned).collect()
}

/// The anchor that GitHub gives a line, if it is a heading.
fn anchor(line: &str) -> Option<String> {
    let title = line.strip_prefix('#')?.trim_start_matches('#').trim().to_lowercase();
    Some(title.replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "").replace(' ', "-"))
}

fn links(line: &str) -> impl Iterator<Item = &str> {
    let targets = line.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
    targets.filter(|target| !target.contains("://"))
}

#[test]
fn links_lead_to_pages_and_headings_in_the_package() {
    let project = Project::new("", "");
    let copy = Origin::Package.provide(&project);
    let root = Path::new(&copy.location).canonicalize().unwrap();

    let (mut pages, mut next, mut broken) = (vec![root.join("README.md")], 0, Vec::new());
    while let Some(page) = pages.get(next).cloned() {
        next += 1;
        for link in prose(&page).iter().flat_map(|line| links(line)) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_heading = |target: &PathBuf| {
                heading.is_empty()
                    || prose(target).iter().any(|line| anchor(line).as_deref() == Some(heading))
            };
            match target.canonicalize().ok().filter(has_heading) {
                None => broken.push(format!("{}: {link}", page.display())),
                Some(target) if file.ends_with(".md") && !pages.contains(&target) => {
                    pages.push(target);
                }
                Some(_) => {}
            }
        }
    }
    assert!(broken.is_empty(), "these links lead nowhere:\n{}", broken.join("\n"));
    for entry in fs::read_dir(root.join("docs")).unwrap() {
        let page = entry.unwrap().path();
        assert!(pages.contains(&page), "nothing leads to {}", page.display());
    }
}
