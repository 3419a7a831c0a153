<dataset><images><image file='a.jpg'><box top='10' left='20' width='40' height='30' ignore='1'><label>cat</label></box></image></images></dataset>
