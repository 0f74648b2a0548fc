//! Points, their group laws and their subgroup checks. All but `binary` are for the prime curves.

pub mod affine;
pub mod binary;
pub mod combined_check;
pub mod jacobian;
pub mod projective;
pub mod subgroup;
