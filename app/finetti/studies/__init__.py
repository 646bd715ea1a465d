"""One study per view: frozen settings in, frozen results out."""
