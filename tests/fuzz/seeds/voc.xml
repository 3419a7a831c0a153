<annotation><filename>a.jpg</filename><size><width>100</width><height>50</height></size>
<object><name>cat</name><difficult>0</difficult><bndbox><xmin>21</xmin><ymin>11.5</ymin><xmax>60</xmax><ymax>40</ymax></bndbox></object>
</annotation>
