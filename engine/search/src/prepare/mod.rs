//! The directed steps that come before a search: those that no rule of the e-graph makes.

mod arithmetic;
mod inline;
mod scope;
mod skew;
mod split;

pub use scope::{Scope, function_to_rewrite};
pub use skew::Skew;
pub use split::Split;

use crate::{
    cost::{Profile, Sizes},
    explain::unreachable,
    model::{Declarations, Dependences, Model, Outline},
    sketch::{For, Form, Item, Names, Pattern},
};
use optitrust_ast::{Diagnostic, Kind, Name, NodeId, Result, Term, Var};
use optitrust_steps::{Call, Session};
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, Mutex, OnceLock, PoisonError},
};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Preparation {
    /// These calls, and those that they bring in which hide part of the guide too.
    Inline(Vec<NodeId>),
    Store {
        var: Name,
        array: Name,
    },
    Skew(Vec<Skew>),
    Split(Split),
    /// Takes a statement out of so many loops.
    Hoist(NodeId, usize),
    /// Gives a statement the right-hand side of the guide's item of this number.
    Reshape(NodeId, usize),
}

/// A program that is ready to be searched.
pub struct Prepared {
    pub session: Session,
    pub scope: Scope,
    pub model: Arc<Model>,
    pub dependences: Dependences,
    /// For each inlined call, the terms that it brought in.
    pub inlined: Vec<(NodeId, BTreeSet<NodeId>)>,
    /// Why a call that seemed to hide part of the guide was not inlined.
    pub obstacle: Option<Diagnostic>,
    /// The statements that `store` made needless.
    gone: Vec<Term>,
    leftovers: Vec<(NodeId, Name)>,
    /// All the guide's alternatives, so that they share one model.
    guide: Arc<[Item]>,
    declarations: Arc<Declarations>,
    profile: OnceLock<Profile>,
    successors: Mutex<BTreeMap<Preparation, Arc<Successor>>>,
}

type Successor = OnceLock<Result<Arc<Prepared>>>;

/// What a preparation changes.
struct Draft {
    session: Session,
    names: Names,
    inlined: Vec<(NodeId, BTreeSet<NodeId>)>,
    obstacle: Option<Diagnostic>,
    gone: Vec<Term>,
    leftovers: Vec<(NodeId, Name)>,
}

impl Prepared {
    pub fn new(session: &Session, scope: Scope, guide: &[Item], names: &Names) -> Result<Arc<Self>> {
        let declarations = Arc::new(Declarations::of(&session.program().unit().root));
        let (inlined, obstacle, gone, leftovers) = Default::default();
        let draft = Draft { session: session.clone(), names: names.clone(), inlined, obstacle, gone, leftovers };
        Self::from_draft(draft, scope, guide.into(), declarations)
    }

    fn from_draft(
        draft: Draft,
        scope: Scope,
        guide: Arc<[Item]>,
        declarations: Arc<Declarations>,
    ) -> Result<Arc<Self>> {
        let Draft { session, names, inlined, obstacle, gone, leftovers } = draft;
        let (function, statements) = (session.program().term(scope.function)?, scope.statements(session.program())?);
        let outline = Outline {
            function: &function,
            block: scope.block,
            statements: &statements,
            items: &guide,
            names: &names,
            declarations: &declarations,
            leftovers: &leftovers,
        };
        let model = Arc::new(Model::new(&outline));
        let dependences = Dependences::new(session.program(), scope.block, &model);
        let (profile, successors) = Default::default();
        Ok(Arc::new(Self {
            session,
            scope,
            model,
            dependences,
            inlined,
            obstacle,
            gone,
            leftovers,
            guide,
            declarations,
            profile,
            successors,
        }))
    }

    /// All the loops of a function, or one nest.
    pub fn of_loops(session: &Session, place: NodeId) -> Result<Arc<Self>> {
        let index = session.program().term(place)?.as_loop().map(|header| header.index.name().into());
        let guide = [For::over(index, vec![Form::Open.into()]).into()];
        Self::new(session, Scope::of(session.program(), place, &guide)?, &guide, &Names::default())
    }

    /// This program after a preparation. Alternatives that need the same one share it, and its analysis.
    pub fn after(&self, preparation: Preparation) -> Result<Arc<Self>> {
        let successor = self
            .successors
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(preparation.clone())
            .or_default()
            .clone();
        successor.get_or_init(|| self.prepare(&preparation)).clone()
    }

    fn prepare(&self, preparation: &Preparation) -> Result<Arc<Self>> {
        let (session, names) = (self.session.clone(), self.model.names.clone());
        let mut draft = Draft {
            session,
            names,
            inlined: self.inlined.clone(),
            obstacle: self.obstacle.clone(),
            gone: self.gone.clone(),
            leftovers: self.leftovers.clone(),
        };
        match preparation {
            Preparation::Inline(calls) => self.inline(calls, &mut draft)?,
            Preparation::Store { var, array } => self.store(var, array, &mut draft)?,
            &Preparation::Reshape(statement, item) => self.reshape(statement, item, &mut draft)?,
            Preparation::Skew(skews) => skews.iter().try_for_each(|skew| skew.apply(&mut draft.session))?,
            Preparation::Split(split) => draft.leftovers.extend(split.apply(&mut draft.session)?),
            &Preparation::Hoist(statement, loops) => {
                (0..loops).try_for_each(|_| draft.session.call(Call::new("Loop.move_out").arg(statement)))?;
            }
        }
        Self::from_draft(draft, self.scope.clone(), self.guide.clone(), self.declarations.clone())
    }

    /// This program with the scalars of the guide's `store` lines stored.
    pub fn with_stores(self: &Arc<Self>, guide: &[Item]) -> Result<Arc<Self>> {
        crate::sketch::all_items(guide).try_fold(self.clone(), |prepared, item| match &item.form {
            Form::Store { var, array } => prepared
                .after(Preparation::Store { var: var.clone(), array: array.clone() })
                .map_err(|error| unreachable(error, item)),
            _ => Ok(prepared),
        })
    }

    /// Stores each variable of this name that an assignment to the array receives.
    fn store(&self, name: &Name, array: &Name, draft: &mut Draft) -> Result<()> {
        let statements = self.scope.statements(self.session.program())?;
        let parts = || statements.iter().flat_map(Term::descendants);
        let received = parts().filter_map(|term| {
            let Kind::Set { place, value, .. } = term.kind() else { return None };
            let destination = place.root_var().filter(|var| draft.names.means(array, var))?;
            let var = value.free_vars().into_iter().find(|var| var != destination && draft.names.means(name, var))?;
            Some((term, var, destination.clone()))
        });
        let received: Vec<(&Term, Var, Var)> = received.collect();
        if received.is_empty() {
            let is_stored = parts()
                .filter_map(Term::as_var)
                .any(|var| draft.names.means(name, var) && draft.names.means(array, var));
            let error = Diagnostic::refused(format!("no cell of `{array}` receives `{name}`"));
            return if is_stored {
                Ok(())
            } else {
                Err(error.help(format!("`store` needs a statement such as `{array}[i] = {name};`")))
            };
        }
        for (statement, var, destination) in received {
            if draft.session.program().term(statement.id()).is_ok_and(|term| term.mentions(&var)) {
                draft.session.call(
                    Call::new("Matrix.store_in")
                        .arg(statement.id())
                        .named("var", var.name())
                        .named("into", destination.name()),
                )?;
            }
            draft.names.add(name, &destination);
            draft.gone.extend((!draft.session.program().contains(statement.id())).then(|| statement.clone()));
        }
        Ok(())
    }

    pub fn is_gone(&self, pattern: &Pattern) -> bool {
        self.gone.iter().any(|statement| pattern.fit(statement, &self.model.names).is_some())
    }

    pub fn profile(&self, sizes: &Sizes) -> &Profile {
        self.profile.get_or_init(|| self.profile_at(sizes))
    }

    pub fn profile_at(&self, sizes: &Sizes) -> Profile {
        Profile::new(&self.model, &self.dependences, self.session.program(), sizes)
    }

    /// The statements that the guide puts outside loops on whose indices they do not depend.
    pub fn hoists(&self, guide: &[Item]) -> Vec<Preparation> {
        let hoists = self.model.mentions(guide).into_iter().filter_map(|mention| {
            let statement = &self.model.statements[mention.statement];
            let is_left = |&&source: &&usize| {
                !statement.term.mentions(&self.model.header(source).index)
                    && !mention
                        .loops
                        .iter()
                        .any(|outer| crate::model::is_mention(outer, &self.model.loops[source], &self.model.names))
            };
            let loops = statement.loops.iter().rev().take_while(is_left).count();
            let is_update = matches!(statement.term.kind(), Kind::Set { op: Some(_), .. } | Kind::Increment { .. });
            (loops > 0 && !is_update).then_some(Preparation::Hoist(statement.term.id(), loops))
        });
        hoists.collect()
    }
}
