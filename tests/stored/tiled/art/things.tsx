<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="things" tilewidth="26" tileheight="21" columns="0">
 <tile id="0"><image source="small.png"/></tile>
 <tile id="7"><image source="tall.png"/></tile>
</tileset>
