mod against_compiler;
mod random_expressions;
mod searches;
