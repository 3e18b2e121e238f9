<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-svmviz-scene">
    <comment>svmviz scene</comment>
    <icon name="svmviz"/>
    <glob pattern="*.svmviz"/>
  </mime-type>
  <mime-type type="application/x-svmviz-lesson">
    <comment>svmviz lesson</comment>
    <icon name="svmviz"/>
    <glob pattern="*.svmlesson"/>
  </mime-type>
</mime-info>
