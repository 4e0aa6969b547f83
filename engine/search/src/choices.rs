//! What a sketch leaves to choose: the branches of `either`, and the sizes of holes.

use crate::sketch::{By, For, Form, Item, Words, all_items};
use optitrust_ast::Name;
use rayon::prelude::*;
use std::collections::BTreeMap;

/// What `by ?` aims at. A size is then rounded up to a multiple of the sizes inside it.
const LIKELY_SIZES: [u64; 24] =
    [2, 3, 4, 5, 6, 8, 10, 12, 14, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024, 2048, 4096];
/// Up to this many assignments of sizes are all tried.
const EXHAUSTIVE: usize = 1024;
/// When two holes move together, each goes this many sizes up and down.
const REACH: usize = 2;

pub fn has_either(items: &[Item]) -> bool {
    all_items(items).any(|item| matches!(item.form, Form::Either(_)))
}

/// The guide with each branch of its first `either` in turn; the guide alone if it has none.
pub fn branches(items: &[Item]) -> Vec<Vec<Item>> {
    fn choose(items: &mut Vec<Item>, branch: usize) -> bool {
        let Some(at) = items.iter().position(|item| has_either(std::slice::from_ref(item))) else { return false };
        let Form::Either(branches) = &items[at].form else {
            return items[at].blocks_mut().into_iter().any(|block| choose(block, branch));
        };
        items.splice(at..=at, branches[branch].clone());
        true
    }
    let count =
        all_items(items).find_map(|item| if let Form::Either(all) = &item.form { Some(all.len()) } else { None });
    let chosen = |branch| {
        let mut items = items.to_vec();
        choose(&mut items, branch);
        items
    };
    (0..count.unwrap_or(1)).map(chosen).collect()
}

/// For each hole, a position among its options.
type Point = Vec<usize>;

pub struct Holes<'a> {
    items: &'a [Item],
    options: Vec<Vec<u64>>,
}

impl<'a> Holes<'a> {
    pub fn new(items: &'a [Item]) -> Self {
        let mut options = vec![];
        collect_options(items, &mut vec![], &mut options);
        Self { items, options }
    }

    /// The guide with sizes that keep as many of its loops as possible, to find out which loops it means.
    pub fn probe(&self) -> Option<Vec<Item>> {
        self.filled(&self.start()?)
    }

    fn start(&self) -> Option<Point> {
        let loops = |point: &Point| self.filled(point).map(|items| all_items(&items).count());
        let mut point: Point = self.options.iter().map(|sizes| sizes.len() / 2).collect();
        if self.count() <= EXHAUSTIVE {
            let middle = point.clone();
            return self
                .all_points()
                .into_iter()
                .chain([middle])
                .filter(|point| loops(point).is_some())
                .max_by_key(loops);
        }
        for hole in (0..point.len()).chain(0..point.len()) {
            let moved = (0..self.options[hole].len()).map(|position| moved(&point, hole, position));
            point = moved.chain([point.clone()]).max_by_key(|point| (self.fill(point).1, loops(point)))?;
        }
        loops(&point).map(|_| point)
    }

    fn count(&self) -> usize {
        self.options.iter().fold(1, |count, sizes| count.saturating_mul(sizes.len()))
    }

    fn all_points(&self) -> Vec<Point> {
        let extend = |points: Vec<Point>, sizes: &Vec<u64>| {
            points
                .iter()
                .flat_map(|point| (0..sizes.len()).map(move |position| [&point[..], &[position]].concat()))
                .collect()
        };
        self.options.iter().fold(vec![vec![]], extend)
    }

    /// Evaluates the guide at the sizes worth trying, and returns the results from the cheapest. Many holes are
    /// searched by descent, one hole or two at a time.
    pub fn search<T: Send + Sync>(
        &self,
        evaluate: impl Fn(Vec<Item>) -> Option<T> + Sync,
        cost: impl Fn(&T) -> f64,
    ) -> Vec<T> {
        let mut results: BTreeMap<Point, Option<T>> = BTreeMap::new();
        let mut cheapest_of = |points: Vec<Point>| {
            let new = points.par_iter().filter(|point| !results.contains_key(*point));
            let new: Vec<_> = new.map(|point| (point.clone(), self.filled(point).and_then(&evaluate))).collect();
            results.extend(new);
            let costs = points.into_iter().filter_map(|point| Some((cost(results[&point].as_ref()?), point)));
            costs.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, point)| point)
        };
        if self.count() <= EXHAUSTIVE {
            cheapest_of(self.all_points());
        } else if let Some(mut best) = self.start() {
            // The best so far comes first, and so wins ties: each round is cheaper than the last.
            loop {
                let before = best.clone();
                for hole in (0..best.len()).rev() {
                    let line = (0..self.options[hole].len()).map(|position| moved(&best, hole, position));
                    best = cheapest_of([best.clone()].into_iter().chain(line).collect()).unwrap_or(best);
                }
                if best == before {
                    best = cheapest_of(self.neighbours(&best)).unwrap_or(best);
                }
                if best == before {
                    break;
                }
            }
        }
        let mut results: Vec<T> = results.into_values().flatten().collect();
        results.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
        results
    }

    /// The point, and those that differ from it a little in two holes that are near each other in the sketch.
    fn neighbours(&self, point: &Point) -> Vec<Point> {
        let near =
            |hole: usize| point[hole].saturating_sub(REACH)..self.options[hole].len().min(point[hole] + REACH + 1);
        let pairs =
            (0..point.len()).flat_map(|second| (second.saturating_sub(4)..second).map(move |first| (first, second)));
        let moves = pairs.flat_map(|(first, second)| {
            near(first).flat_map(move |a| near(second).map(move |b| moved(&moved(point, first, a), second, b)))
        });
        [point.clone()].into_iter().chain(moves).collect()
    }

    fn filled(&self, point: &Point) -> Option<Vec<Item>> {
        let (items, balance) = self.fill(point);
        (balance == 0).then_some(items)
    }

    /// Also returns minus the number of sizes that do not divide the enclosing one.
    fn fill(&self, point: &Point) -> (Vec<Item>, isize) {
        let mut items = self.items.to_vec();
        let mut sizes = point.iter().zip(&self.options).map(|(&position, sizes)| sizes[position]);
        let mut faults = 0;
        fill_block(&mut items, &mut sizes, &mut faults);
        (items, -faults)
    }
}

fn moved(point: &Point, hole: usize, position: usize) -> Point {
    let mut point = point.clone();
    point[hole] = position;
    point
}

fn collect_options<'a>(items: &'a [Item], enclosing: &mut Vec<&'a For>, options: &mut Vec<Vec<u64>>) {
    for item in items {
        let depth = enclosing.len();
        if let Some(header) = item.as_for() {
            let outer = enclosing
                .iter()
                .rfind(|outer| header.index.is_some() && outer.index == header.index && outer.by != By::Any);
            match (&header.by, outer.map(|outer| &outer.by)) {
                (By::Size(_), _) => {}
                (By::OneOf(sizes), _) => options.push(sizes.clone()),
                (By::Any, Some(&By::Size(outer))) => {
                    let divisors = (2..outer.min(4097)).filter(|&size| outer.is_multiple_of(size)).collect::<Vec<_>>();
                    options.push(if divisors.is_empty() { vec![outer] } else { divisors });
                }
                (By::Any, _) => options.push(LIKELY_SIZES.to_vec()),
            }
            enclosing.push(header);
        }
        item.blocks().into_iter().for_each(|block| collect_options(block, enclosing, options));
        enclosing.truncate(depth);
    }
}

fn fill_block(items: &mut [Item], sizes: &mut dyn Iterator<Item = u64>, faults: &mut isize) {
    for item in items {
        let aim =
            item.as_for().and_then(|header| if let By::Size(size) = header.by { Some(size) } else { sizes.next() });
        item.blocks_mut().into_iter().for_each(|block| fill_block(block, sizes, faults));
        let (Form::For(header), Some(mut size)) = (&mut item.form, aim) else { continue };
        if let Some(index) = header.index.clone().filter(|_| header.by != By::Size(1)) {
            let inner = inner_sizes(&header.body, &index);
            let unit = inner.iter().fold(1, |unit: u64, &size| {
                (unit / optitrust_ast::gcd(unit.into(), size.into()) as u64).saturating_mul(size)
            });
            if header.by == By::Any {
                size = unit.saturating_mul(size.div_ceil(unit).max(2));
            }
            *faults += isize::from(!size.is_multiple_of(unit));
            drop_single_iterations(&mut header.body, &index, size, &mut header.words);
        }
        header.by = By::Size(size);
    }
}

/// The sizes of the outermost loops over `index`.
fn inner_sizes(items: &[Item], index: &Name) -> Vec<u64> {
    let sizes = items.iter().flat_map(|item| match item.as_for() {
        Some(For { index: Some(own), by: By::Size(size), .. }) if own == index => vec![*size],
        _ => item.blocks().into_iter().flat_map(|block| inner_sizes(block, index)).collect(),
    });
    sizes.collect()
}

/// Puts its body for each loop that takes the enclosing loop's whole step at once.
fn drop_single_iterations(items: &mut Vec<Item>, index: &Name, size: u64, words: &mut Words) {
    *items = std::mem::take(items)
        .into_iter()
        .flat_map(|mut item| match item.form {
            Form::For(header) if header.index.as_ref() == Some(index) && header.by == By::Size(size) => {
                words.skew |= header.words.skew;
                words.split |= header.words.split;
                header.body
            }
            _ => {
                item.blocks_mut().into_iter().for_each(|block| drop_single_iterations(block, index, size, words));
                vec![item]
            }
        })
        .collect();
}
