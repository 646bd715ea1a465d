<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-finetti">
    <comment>Finetti scenes</comment>
    <sub-class-of type="application/json"/>
    <icon name="finetti"/>
    <glob pattern="*.finetti"/>
  </mime-type>
</mime-info>
