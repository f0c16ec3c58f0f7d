<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-fieldscope-lecture">
    <comment>Fieldscope lecture</comment>
    <icon name="fieldscope"/>
    <glob pattern="*.lecture"/>
  </mime-type>
</mime-info>
