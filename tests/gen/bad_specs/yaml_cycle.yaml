arrays: &all
  a: *all
